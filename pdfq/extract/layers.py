"""Optional content: the layers that a viewer hides when it opens the file."""

from typing import Any

from pdfq.extract.values import Dictionary, as_dict, as_list, as_name, object_id, one_or_many

MAX_EXPRESSION_TERMS = 1000


class Layers:
    def __init__(self, catalog: Dictionary) -> None:
        properties = as_dict(catalog.get("OCProperties"))
        default = as_dict(properties.get("D"))
        self._intents = _intents(default)
        # A group that the file does not list is no layer, and always shows.
        listed = as_list(properties.get("OCGs"))
        self._states = dict.fromkeys(map(object_id, listed), as_name(default.get("BaseState")) != "OFF")
        for state in ("ON", "OFF"):
            named = self._states.keys() & map(object_id, as_list(default.get(state)))
            self._states |= dict.fromkeys(named, state == "ON")
        rules = (as_dict(rule) for rule in as_list(default.get("AS")))
        lists = {
            id(groups): groups for rule in rules if _is_for_viewing(rule) and (groups := as_list(rule.get("OCGs")))
        }
        self._set_by_usage = {object_id(group) for groups in lists.values() for group in groups}

    def hides(self, reference: Any) -> bool:
        """Whether content is hidden that belongs to a group, or to a membership dictionary."""
        if reference is None:
            return False
        entries = as_dict(reference)
        if as_name(entries.get("Type")) != "OCMD":
            return not self._is_on(reference)
        if as_list(entries.get("VE")):
            return not self._evaluate(entries["VE"], [MAX_EXPRESSION_TERMS])
        states = [self._is_on(group) for group in one_or_many(entries.get("OCGs")) if as_dict(group)]
        policies = {"AllOn": all(states), "AnyOff": not all(states), "AllOff": not any(states)}
        return bool(states) and not policies.get(as_name(entries.get("P")), any(states))

    def _is_on(self, reference: Any) -> bool:
        group, number = as_dict(reference), object_id(reference)
        intents = _intents(group)
        if not (intents & self._intents or "All" in intents | self._intents):
            return True  # it is meant for something else, such as design, and viewers ignore it
        on_screen = as_name(as_dict(as_dict(group.get("Usage")).get("View")).get("ViewState"))
        if on_screen == "ON" and number in self._set_by_usage:
            return True
        return on_screen != "OFF" and self._states.get(number or -1, True)

    def _evaluate(self, expression: Any, budget: list[int]) -> bool:
        terms = as_list(expression)
        budget[0] -= 10 + len(terms)
        if not terms or budget[0] < 0:
            return self._is_on(expression)
        values = [self._evaluate(term, budget) for term in terms[1:]]
        return {"And": all(values), "Not": not any(values)}.get(as_name(terms[0]), any(values))


def _intents(entries: Dictionary) -> set[str]:
    return set(map(as_name, one_or_many(entries.get("Intent")))) or {"View"}


def _is_for_viewing(rule: Dictionary) -> bool:
    return as_name(rule.get("Event")) == "View"

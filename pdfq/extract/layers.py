"""Optional content: the layers that a viewer hides when it opens the file."""

from typing import Any

from pdfq.extract.values import Dictionary, as_dict, as_list, as_name, object_id, one_or_many

MAX_EXPRESSION_TERMS = 1000


class Layers:
    def __init__(self, catalog: Dictionary) -> None:
        default = as_dict(as_dict(catalog.get("OCProperties")).get("D"))
        self._shown_by_default = as_name(default.get("BaseState")) != "OFF"
        self._states = {
            object_id(group): state == "ON" for state in ("ON", "OFF") for group in as_list(default.get(state))
        }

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

    def _is_on(self, group: Any) -> bool:
        on_screen = as_name(as_dict(as_dict(as_dict(group).get("Usage")).get("View")).get("ViewState"))
        return on_screen != "OFF" and self._states.get(object_id(group) or -1, self._shown_by_default)

    def _evaluate(self, expression: Any, budget: list[int]) -> bool:
        terms = as_list(expression)
        budget[0] -= 10 + len(terms)
        if not terms or budget[0] < 0:
            return self._is_on(expression)
        values = [self._evaluate(term, budget) for term in terms[1:]]
        return {"And": all(values), "Not": not any(values)}.get(as_name(terms[0]), any(values))

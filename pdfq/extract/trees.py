"""PDF's name trees and number trees."""

from typing import Any

from pdfq.extract.values import as_dict, as_list, resolve


def read_tree(root: Any) -> dict[Any, Any]:
    """Each key's value, unresolved, in the file's order. Unlike pdfminer's, it survives loops and unsorted keys."""
    entries: dict[Any, Any] = {}
    pending, seen = [root], dict[int, object]()
    while pending:
        node = as_dict(pending.pop())
        pairs, kids = as_list(node.get("Nums") or node.get("Names")), as_list(node.get("Kids"))
        if pairs and id(pairs) not in seen:
            for key, value in zip(map(resolve, pairs[::2]), pairs[1::2], strict=False):
                if type(key) is int or type(key) is bytes:
                    entries.setdefault(key, value)
        if id(kids) not in seen:
            pending += reversed(kids)
        seen[id(pairs)], seen[id(kids)] = pairs, kids
    return entries

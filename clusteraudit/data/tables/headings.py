"""What the name of a column says about it."""

import re

IDENTIFIER = re.compile(
    r"(?i:(.*[\W_])?(id|uid|uuid)|id[\W_].*|unnamed: 0(\.\d)?|row[\W_]?names?)|.*[a-z]I[dD]"
)
CODE = re.compile(
    r"(.*[\W_])?(sku|isbn|zip|(zip|postal|post)[\W_]?code|phone|telephone)|"
    r"(account|client|cust|customer|employee|invoice|member|phone|product|serial|student|user)"
    r"[\W_]?(no\.?|nr\.?|number|key|code)",
    re.IGNORECASE,
)
"""An id if its numbers are long. With small ones, `telephone` says who has one."""
LABEL = re.compile(
    r"(.*[\W_])?(name|code)|#|\.\.\.1|n[or°º]\.?|number|index|idx|key|label|country|gene|city|"
    r"(row|sample|subject|patient|case|site|plot|item|object|obs|node|station)([\W_]?(id|no\.?|number))?",
    re.IGNORECASE,
)
DATE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}\b")
UNIT = re.compile(r"[(\[].*[)\]]|[kcmµn]?[mgls]|%|°[CF]?|\w+/\w+|units?", re.IGNORECASE)
EDGE_START = re.compile(r"(source|from|src|start|head|origin)([\W_]?(node|id|nodeid))?", re.IGNORECASE)
EDGE_END = re.compile(r"(target|to|dst|dest|end|tail|destination)([\W_]?(node|id|nodeid))?", re.IGNORECASE)
WEIGHT = re.compile(r"(.*[\W_])?(weights?|similarity|distance|score|strength|value|count)|w", re.IGNORECASE)
NO_WEIGHT = re.compile(r"time(stamp)?|date|year|type|label", re.IGNORECASE)


def names_objects(heading: str) -> bool:
    return bool(IDENTIFIER.fullmatch(heading) or LABEL.fullmatch(heading))


def names_edge_ends(first: str, second: str) -> bool:
    """source,target and from,to; or one word twice, as in node1,node2 and gene_a,gene_b."""
    if any(EDGE_START.fullmatch(a) and EDGE_END.fullmatch(b) for a, b in ((first, second), (second, first))):
        return True
    pair = f"{first},{second}".casefold()
    stem = r"node|vertex|id|gene|protein|name|var|item|user|sample|actor|character"
    return pair == "u,v" or bool(re.fullmatch(rf"((?:{stem})[\W_]?)[1a],\1[2b]", pair))

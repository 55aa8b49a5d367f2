"""Score OCR output against page truth. docs/measurements.md defines the measures.

OUTPUT holds NAME.xml (docanalysis), NAME.hocr or NAME.txt for each NAME.json of TRUTH.
A page with no output counts as read empty.
"""

import argparse
import json
import re
import unicodedata
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from lxml import etree, html
from rapidfuzz.distance import Levenshtein

FLAGS = ("bold", "italic", "smallcaps", "mono", "serif")
FOLD = str.maketrans(
    {**dict.fromkeys("‘’‚‛`´′", "'"), **dict.fromkeys("“”„‟″", '"'), **dict.fromkeys("‐‑‒–—―−¬⸗\u00ad", "-")}
)


def normalise(text, dehyphenate=False):
    text = unicodedata.normalize("NFKC", text.translate(FOLD)).replace("''", '"')
    text = re.sub("-{2,}", "-", text)
    if dehyphenate:
        text = re.sub(r"(?<=\w)-[ \t]*\n\s*(?=\w)", "", text)
    text = re.sub(r"\s+", " ", text).strip()
    return re.sub(r" (?=[;:!?])", "", text)


def read_native(path):
    page = etree.parse(str(path)).find("page")
    fonts = {font.get("id"): font.attrib for font in page.iter("font")}
    lines = []
    for line in page.iter("line"):
        role = next(line.iterancestors("block")).get("role")
        words = []
        for word in line.iter("word"):
            font = fonts[next(word.iterancestors("run")).get("font")]
            words.append(
                {flag: font.get(flag) == "true" for flag in FLAGS}
                | {"text": word.get("text"), "p": float(word.get("p")), "role": role}
                | {"box": [float(v) for v in word.get("box").split()]}
                | {"family": font.get("family"), "size": float(font.get("size") or 0)}
                | {"font_p": float(word.getparent().get("p")), "exact": font.get("match") == "exact"}
            )
        lines.append(words)
    return lines, float(page.get("skew", 0))


def read_hocr(path):
    lines = defaultdict(list)
    for span in html.parse(str(path)).xpath("//*[@class='ocrx_word']"):
        title = dict(part.strip().split(" ", 1) for part in span.get("title").split(";") if " " in part.strip())
        x0, y0, x1, y1 = map(int, title["bbox"].split())
        lines[span.getparent().get("id")].append(
            {
                "text": span.text_content().strip(),
                "p": float(title.get("x_wconf", 0)) / 100,
                "box": [x0, y0, x1 - x0, y1 - y0],
                "size": float(title.get("x_fsize", 0)),
            }
        )
    return [[word for word in line if word["text"]] for line in lines.values()], None


def read_text(path):
    return [[{"text": text} for text in line.split()] for line in path.read_text().splitlines()], None


def read_output(folder, name):
    for suffix, reader in ((".xml", read_native), (".hocr", read_hocr), (".txt", read_text)):
        if (path := folder / (name + suffix)).exists():
            return reader(path)
    return [], None


def match(truth, found):
    """For each true word, the word found there or None: by box where known, else by text alignment."""
    if truth and found and all(word.get("box") for word in truth) and "box" in found[0]:
        a, b = (np.array([word["box"] for word in words], float) for words in (truth, found))
        low = np.maximum(a[:, None, :2], b[None, :, :2])
        high = np.minimum(a[:, None, :2] + a[:, None, 2:], b[None, :, :2] + b[None, :, 2:])
        shared = np.clip(high - low, 0, None).prod(2)
        smaller = np.minimum(a[:, 2:].prod(1)[:, None], b[:, 2:].prod(1)[None]).clip(1)
        best = shared.argmax(1)
        return [found[j] if shared[i, j] > 0.4 * smaller[i, j] else None for i, j in enumerate(best)]
    pairs = [None] * len(truth)
    if not all(word.get("text") for word in truth):
        return pairs
    for op in Levenshtein.opcodes(*([normalise(word["text"]) for word in words] for words in (truth, found))):
        if op.tag in ("equal", "replace"):
            for i, j in zip(range(op.src_start, op.src_end), range(op.dest_start, op.dest_end), strict=False):
                pairs[i] = found[j]
    return pairs


def tally_text(truth, lines):
    joined = truth.get("dehyphenated", False)
    want = normalise(truth["text"], joined)
    got = normalise("\n".join(" ".join(word["text"] for word in line) for line in lines), joined)
    spelled = set(re.findall(r"\w+", want))
    by_upper = {word.upper(): word for word in sorted(spelled)}

    def as_truth(found):  # sources disagree on the case of small capitals
        word, other = found[0], by_upper.get(found[0].upper())
        return other if word not in spelled and other and (word.isupper() or other.isupper()) else word

    got = re.sub(r"\w{2,}", as_truth, got)
    want_bag, got_bag = (Counter(re.findall(r"\w+", text)) for text in (want, got))
    tally = Counter(word_tp=(want_bag & got_bag).total(), word_all=want_bag.total() + got_bag.total())
    if truth.get("reading_order", True):
        edits = Levenshtein.editops(want, got)
        if not truth.get("headers", True):
            edits = [op for op in edits if op.tag != "insert" or 10 < op.src_pos < len(want) - 10]
        tally.update(chars=len(want), edits=min(len(edits), len(want)))
        tally["page_cer", truth["image"]] = 100 * tally["edits"] / len(want)
    return tally


def tally_page(truth, lines, skew):
    tally = Counter(pages=1)
    if truth.get("text"):
        tally.update(tally_text(truth, lines))
    if skew is not None and "skew" in truth:
        tally.update(skew_n=1, skew_error=abs(skew - truth["skew"]))
    words = truth.get("words", [])
    for block in truth.get("blocks", []):
        for word in words[block["words"][0] : block["words"][1] + 1]:
            word["role"] = block["role"]
    for word, other in zip(words, match(words, [word for line in lines for word in line]), strict=True):
        other = other or {}
        if "p" in other and word.get("box") and word.get("text"):
            key = min(int(other["p"] * 10), 9)
            tally.update({"p_n": 1, ("p", key): other["p"]})
            case = str.lower if word.get("smallcaps") else str
            tally["right", key] += case(normalise(word["text"])) == case(normalise(other["text"]))
        if word.get("role"):
            tally["role_all", word["role"]] += 1
            tally["role_all", other.get("role")] += 1
            tally["role_tp", word["role"]] += word["role"] == other.get("role")
            tally["role_true", word["role"]] += 1
        if word.get("unsure") or (word.get("text") and sum(c.isalnum() for c in word["text"]) < 2):
            continue
        for flag in FLAGS:
            if word.get(flag) is not None:
                tally[flag + "_tp"] += bool(word[flag] and other.get(flag))
                tally[flag + "_true"] += bool(word[flag])
                tally[flag + "_all"] += bool(word[flag]) + bool(other.get(flag))
        if "font_p" in other and all(word.get(flag) is not None for flag in FLAGS):
            key = min(int(other["font_p"] * 10), 9)
            tally.update({"font_p_n": 1, ("font_p", key): other["font_p"]})
            tally["font_right", key] += all(word[flag] == other[flag] for flag in FLAGS)
        if word.get("size"):
            tally.update(size_n=1, size_ok=abs(word["size"] - other.get("size", 0)) <= 0.5)
        if word.get("family"):
            tally["family_n", word["family"]] += 1
            same = word["family"].lower() == (other.get("family") or "").lower()
            tally["family_ok", word["family"]] += same
            tally["false_exact", word["family"]] += other.get("exact", False) and not same
    tally.update({("role_pages", block["role"]): 1 for block in truth.get("blocks", [])})
    return tally


def figures(tally, families):
    out = {"pages": tally["pages"]}
    if tally["chars"]:
        out["cer"] = 100 * tally["edits"] / tally["chars"]
        out["cer_median"] = float(np.median([value for key, value in tally.items() if key[0] == "page_cer"]))
    if tally["word_all"]:
        out["word_error"] = 100 - 200 * tally["word_tp"] / tally["word_all"]
    for flag in FLAGS:
        if tally[flag + "_true"]:
            out[flag] = 2 * tally[flag + "_tp"] / tally[flag + "_all"]
    if tally["size_n"]:
        out["size"] = tally["size_ok"] / tally["size_n"]
    if known := sum(tally["family_n", name] for name in families):
        out["family"] = sum(tally["family_ok", name] for name in families) / known
    if others := [key[1] for key in tally if key[0] == "family_n" and key[1] not in families]:
        wrong, total = (sum(tally[kind, name] for name in others) for kind in ("false_exact", "family_n"))
        out["false_exact"] = wrong / total
    if tally["p_n"]:
        out["ece"] = sum(abs(tally["p", key] - tally["right", key]) for key in range(10)) / tally["p_n"]
    if tally["font_p_n"]:
        out["font_ece"] = (
            sum(abs(tally["font_p", key] - tally["font_right", key]) for key in range(10)) / tally["font_p_n"]
        )
    if tally["skew_n"]:
        out["skew"] = tally["skew_error"] / tally["skew_n"]
    roles = [key[1] for key, count in tally.items() if key[0] == "role_true" and count >= 100]
    roles = [role for role in roles if role != "other" and tally["role_pages", role] >= 5]
    if roles:
        out["roles"] = sum(2 * tally["role_tp", role] / tally["role_all", role] for role in roles) / len(roles)
    return {name: round(value, 3) for name, value in out.items()}


def score(truth_dir, output_dir, by=None):
    """Figures for the whole folder (key 'all') and for each value of the truth field `by`."""
    families = (Path(__file__).parent / "families.txt").read_text().splitlines()
    groups = defaultdict(Counter)
    for path in sorted(Path(truth_dir).glob("*.json")):
        truth = json.loads(path.read_text())
        tally = tally_page(truth, *read_output(Path(output_dir), path.stem))
        groups["all"].update(tally)
        if by:
            groups[str(truth.get(by))].update(tally)
    return {name: figures(tally, families) for name, tally in groups.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("truth")
    parser.add_argument("output")
    parser.add_argument("--by")
    args = parser.parse_args()
    for group, values in score(args.truth, args.output, args.by).items():
        print(f"{group:14}", " ".join(f"{name}={value}" for name, value in values.items()))

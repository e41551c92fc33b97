# Corrects misspelt words against an invented language. The argument is the number of texts.
import heapq
import re
import sys
from collections import defaultdict

from java.util import Random

SYLLABLES = "ka lo mi ne su ta vor esh ul dra".split()
random = Random(11)


def invent_word():
    return "".join(SYLLABLES[random.nextInt(len(SYLLABLES))] for _ in range(2 + random.nextInt(3)))


def distance(left, right):
    row = range(len(right) + 1)
    for i, a in enumerate(left):
        previous, row = row, [i + 1]
        for j, b in enumerate(right):
            row.append(min(previous[j] + (a != b), previous[j + 1] + 1, row[j] + 1))
    return row[-1]


def trigrams(word):
    for start in xrange(len(word) - 2):
        yield word[start:start + 3]


class Dictionary(object):
    def __init__(self, words):
        self.words = frozenset(words)
        self.index = defaultdict(list)
        for word in sorted(self.words):
            for trigram in trigrams(word):
                self.index[trigram].append(word)

    def __getitem__(self, word):
        if word in self.words:
            return word
        votes = defaultdict(int)
        for trigram in trigrams(word):
            for candidate in self.index.get(trigram, ()):
                votes[candidate] += 1
        if not votes:
            raise KeyError(word)
        likely = heapq.nlargest(5, votes, key=lambda candidate: (votes[candidate], candidate))
        return min((distance(word, candidate), candidate) for candidate in likely)[1]


dictionary = Dictionary(invent_word() for _ in range(400))
changed = unknown = checksum = 0
for _ in range(int(sys.argv[1])):
    text = ", ".join(invent_word().replace("a", "e", 1).title() for _ in range(50))
    for word in re.findall(r"[a-z]+", text.lower()):
        try:
            corrected = dictionary[word]
        except KeyError:
            unknown += 1
            continue
        changed += corrected != word
        checksum = (checksum * 31 + sum(map(ord, corrected))) % 10 ** 30
print "%d changed, %d unknown, checksum %d" % (changed, unknown, checksum)

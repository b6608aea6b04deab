"""Chooses how each word's glyphs group into shapes, and what each group stands for."""

cimport cython
from libc.math cimport INFINITY, expf, logf, powf
from libc.stdint cimport int32_t, uint8_t, uint32_t

from pdfq._fast.indic.spelling cimport CONTEXT, WORD_EDGE, Spelling
from pdfq._fast.indic.words cimport LONGEST, OPEN_END, OPEN_START

import numpy as np

cdef enum:
    MOST_CANDIDATES = 16
    BEAM = 6
    SPAN = 5  # the most glyphs that a group reaches over

# In nats.
cdef float NEGLIGIBLE = 10
cdef float BEAM_WIDTH = 8
cdef float STRONGEST_OBJECTION = 14  # so that one odd word cannot outvote the rest


def likeliest(const float[:, ::1] scores not None, int count):
    labels = np.zeros((scores.shape[0], count), np.int32)
    costs = np.full((scores.shape[0], count), np.inf, np.float32)
    cdef int32_t[:, ::1] label = labels
    cdef float[:, ::1] cost = costs
    cdef const float[::1] tops = np.max(scores, axis=1)
    cdef Py_ssize_t row, column, k
    cdef float total, own
    for row in range(scores.shape[0]):
        total = 0
        for column in range(scores.shape[1]):
            own = tops[row] - scores[row, column]
            if own < NEGLIGIBLE and own < cost[row, count - 1]:
                total += expf(-own)
                k = count - 1
                while k and own < cost[row, k - 1]:
                    cost[row, k], label[row, k] = cost[row, k - 1], label[row, k - 1]
                    k -= 1
                cost[row, k], label[row, k] = own, column
        for k in range(count):
            cost[row, k] += logf(total)
    return labels, costs


cdef struct Path:
    # A reading of a word up to some glyph: its last step, and the path before that.
    float cost
    float lead  # over the best reading that is spelt otherwise
    float spelt  # what its last step's spelling cost
    uint32_t context, spelling  # its last symbols, and the sum of its labels' keys
    int start, before, pattern
    uint8_t choices[SPAN]


cdef struct Beam:
    int count
    float best
    Path paths[BEAM]


cdef inline void merge(Path *kept, const Path *other) noexcept nogil:
    """Keep the cheaper of two paths that can only go on alike."""
    cdef Path loser = other[0]
    if other.cost < kept.cost:
        loser, kept[0] = kept[0], other[0]
    kept.lead = min(kept.lead, loser.cost - kept.cost + (loser.lead if loser.spelling == kept.spelling else 0))


cdef inline void offer(Beam *beam, const Path *path) noexcept nogil:
    cdef int i, worst = 0
    for i in range(beam.count):
        if beam.paths[i].context == path.context:
            merge(&beam.paths[i], path)
            beam.best = min(beam.best, path.cost)
            return
        worst = i if beam.paths[i].cost > beam.paths[worst].cost else worst
    if beam.count < BEAM:
        worst = beam.count
        beam.paths[worst].cost, beam.count = INFINITY, beam.count + 1
    if path.cost < beam.paths[worst].cost:
        beam.paths[worst], beam.best = path[0], min(beam.best, path.cost)


@cython.final
cdef class WordSearch:
    cdef Spelling spelling
    cdef const float[::1] credits
    cdef const int32_t[::1] starts, open_edges
    cdef const int32_t[:, ::1] groups, labels
    cdef const float[:, ::1] costs
    cdef const uint32_t[::1] keys
    cdef int[16] masks, spans
    cdef int32_t[::1] group_at, choice_at
    cdef Beam[LONGEST + 1] beams
    cdef float[::1] spelt_at, lead_of
    cdef readonly object chosen_groups, choices, spelling_costs, leads

    def __init__(self, Spelling spelling not None, credits, keys, starts, open_edges, patterns, groups, labels):
        self.spelling, self.credits, self.starts, self.open_edges = spelling, credits, starts, open_edges
        self.groups, self.labels = groups, labels
        if len(patterns) > 16 or groups.shape != (starts[len(starts) - 1], len(patterns)):
            raise ValueError("groups need a row for each glyph and a column for each pattern")
        longest = np.diff(starts).max(initial=0)
        if longest > LONGEST or max(map(max, patterns)) >= SPAN or not 1 < labels.shape[1] <= MOST_CANDIDATES:
            raise ValueError("a word, a pattern or a row of labels has a wrong length")
        for i, pattern in enumerate(patterns):
            self.masks[i], self.spans[i] = sum([1 << member for member in pattern]), max(pattern) + 1
        self.chosen_groups, self.choices = np.zeros(len(groups), np.int32), np.zeros(len(groups), np.int32)
        self.group_at, self.choice_at = self.chosen_groups, self.choices
        self.spelling_costs, self.leads = np.zeros(len(groups), np.float32), np.zeros(len(starts) - 1, np.float32)
        self.spelt_at, self.lead_of, self.keys = self.spelling_costs, self.leads, keys

    def read_words(self, const float[:, ::1] costs not None):
        self.costs = costs
        cdef Py_ssize_t word
        for word in range(self.starts.shape[0] - 1):
            self.read_word(word)

    cdef void read_word(self, Py_ssize_t word) noexcept nogil:
        cdef Py_ssize_t first = self.starts[word]
        cdef int i, k, pattern, length = self.starts[word + 1] - first, edges = self.open_edges[word]
        cdef float ending
        cdef Path path
        cdef Beam *beam
        for i in range(length + 1):
            self.beams[i].count, self.beams[i].best = 0, INFINITY
        path.cost, path.context = 0, 0 if edges & OPEN_START else WORD_EDGE
        path.lead, path.spelling = BEAM_WIDTH, 0
        offer(&self.beams[0], &path)
        for i in range(length):
            for pattern in range(self.groups.shape[1]):
                if self.groups[first + i, pattern] >= 0 and i + self.spans[pattern] <= length:
                    for k in range(self.beams[i].count):
                        path = self.beams[i].paths[k]
                        path.start, path.before, path.pattern, path.spelt = i, k, pattern, 0
                        if path.cost < self.beams[i].best + BEAM_WIDTH:
                            self.extend(path, first + i, 0)
        beam = &self.beams[length]
        for k in range(beam.count):
            ending = 0 if edges & OPEN_END else self.spelling.end_cost(beam.paths[k].context)
            beam.paths[k].cost += ending
            beam.paths[k].spelt += ending
            if k:
                merge(&beam.paths[0], &beam.paths[k])
        self.lead_of[word], i = beam.paths[0].lead, 0
        while length and self.beams[length].count:
            path = self.beams[length].paths[i]
            for k in range(self.spans[path.pattern]):
                self.group_at[first + path.start + k] = self.group_of(first + path.start, path.pattern, k)
                self.choice_at[first + path.start + k] = path.choices[k]
                self.spelt_at[first + path.start + k] = path.spelt if k == 0 else 0
            length, i = path.start, path.before

    cdef inline int group_of(self, Py_ssize_t place, int pattern, int member) noexcept nogil:
        """A group stands at its first glyph, and -1 at its others. A glyph that it skips is a group alone."""
        if member == 0:
            return self.groups[place, pattern]
        return -1 if self.masks[pattern] >> member & 1 else self.groups[place + member, 0]

    cdef void extend(self, Path path, Py_ssize_t place, int member) noexcept nogil:
        """Offer each way of labelling what is left of the path's last step."""
        cdef Beam *beam = &self.beams[path.start + self.spans[path.pattern]]
        if member == self.spans[path.pattern]:
            offer(beam, &path)
            return
        cdef int k, label, group = self.group_of(place, path.pattern, member)
        cdef float spelt
        cdef Path longer = path
        if group < 0:
            longer.choices[member] = 0
            self.extend(longer, place, member + 1)
            return
        for k in range(self.labels.shape[1]):
            if self.costs[group, k] == INFINITY:
                break
            if path.cost + self.costs[group, k] < beam.best + BEAM_WIDTH:
                label, longer.context, longer.choices[member] = self.labels[group, k], path.context, k
                spelt = self.spelling.cost(&longer.context, label) - self.credits[label]
                longer.cost, longer.spelt = path.cost + self.costs[group, k] + spelt, path.spelt + spelt
                longer.spelling = path.spelling + self.keys[label]
                self.extend(longer, place, member + 1)

    def weigh_labels(self, const float[:, ::1] costs not None, float weight, float fading, int most_words):
        result, lengths = np.array(costs), np.diff(self.starts)
        cdef float[:, ::1] weighed = result
        cdef const int32_t[::1] order = np.argsort(self.chosen_groups, kind="stable").astype(np.int32)
        cdef const int32_t[::1] word_of = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
        cdef Py_ssize_t first = 0, stop, i, step, asked, k, best, group
        while first < order.shape[0]:
            group, stop, best = self.group_at[order[first]], first + 1, 0
            while stop < order.shape[0] and self.group_at[order[stop]] == group:
                stop += 1
            if group >= 0 and weighed[group, 1] < INFINITY:
                step = (stop - first + most_words - 1) // most_words
                asked = (stop - first + step - 1) // step
                for i in range(asked):
                    k = order[first + i * step]
                    self.ask(k, word_of[k], weight * powf(asked, -fading), &weighed[group, 0])
                for k in range(self.labels.shape[1]):
                    best = k if weighed[group, k] < weighed[group, best] else best
                for i in range(first, stop):
                    self.choice_at[order[i]] = best
            first = stop
        return result

    cdef void ask(self, Py_ssize_t place, Py_ssize_t word, float weight, float *totals) noexcept nogil:
        """Add what one word holds against each label of the group at a place."""
        cdef float[MOST_CANDIDATES] costs
        cdef float least = INFINITY
        cdef int k, chosen = self.choice_at[place]
        for k in range(self.labels.shape[1]):
            self.choice_at[place] = k
            costs[k] = self.cost_near(place, word) if totals[k] < INFINITY else INFINITY
            least = min(least, costs[k])
        self.choice_at[place] = chosen
        for k in range(self.labels.shape[1]):
            totals[k] += weight * min(costs[k] - least, STRONGEST_OBJECTION)

    cdef float cost_near(self, Py_ssize_t place, Py_ssize_t word) noexcept nogil:
        """What the spelling makes of the label at a place, and of those that it has a bearing on."""
        cdef uint32_t context = 0 if self.open_edges[word] & OPEN_START else WORD_EDGE
        cdef Py_ssize_t i, seen = 0
        cdef int label
        cdef float total = 0
        for i in range(self.starts[word], self.starts[word + 1]):
            if self.group_at[i] >= 0:
                label = self.labels[self.group_at[i], self.choice_at[i]]
                if i < place:
                    context = self.spelling.after(context, label)
                    continue
                total += self.spelling.cost(&context, label) - self.credits[label]
                seen += 1
                if seen > CONTEXT:
                    return total
        return total if self.open_edges[word] & OPEN_END else total + self.spelling.end_cost(context)

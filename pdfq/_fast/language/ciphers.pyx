"""Searches for the key that would turn a text into a language: a shift of its codes, or a swap of its letters."""

cimport numpy as cnp
from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.string cimport memcpy, memset

from pdfq._fast.arrays cimport rows_of
from pdfq._fast.language.ngrams cimport (
    BOUNDARY, HAN, LATIN, MARK, MAX_CLASSES, NO_SCRIPT, RARE, STEPS, Fit, LanguageTable, Model, Tables, best_fit,
    in_plane, main_script, text_cost,
)

cnp.import_array()

cdef enum:
    CAPACITY = 400
    MAX_SHIFT = 64
    PRINTABLE = 94  # from ! to ~
    MAX_SWAPPED_LANGUAGES = 25  # the commonest of each script
    SHORTLIST = 8
    KEY_COST = 3 * STEPS  # for each letter named: any short text suits some key, and this is about what that is worth
    ROUNDS = 3
    FIRST_RETRIES = 3
    KICK = 4  # random swaps that start a retry
    COMMON = 12  # each moves one of this many commonest letters

cdef enum Moved:
    ASCII_LETTERS
    EVERYTHING  # with printable ASCII wrapping round
    BEYOND_ASCII

# In bits a letter. The search stops at a clear gain that leaves the text readable.
cdef double CLEAR_GAIN = 1.6, READABLE_COST = 3.9

# A text as numbers: 0 between words, and from 1 its letters, the commonest first.
cdef struct Puzzle:
    uint8_t[CAPACITY + 4] text
    int length, letters
    int[MAX_CLASSES + 1] first_place  # into `places`, by letter
    int[3 * CAPACITY] places  # for each letter in turn, where the trigrams that hold it start

cdef struct Key:
    uint8_t[MAX_CLASSES] classes  # by letter; those that the text does not use hold the classes left over
    int language
    int cost


cdef bint pose(const Tables* tables, const uint32_t* text, int length, int script, Puzzle* puzzle) noexcept nogil:
    cdef int[MAX_CLASSES] symbols, counts, ranks
    cdef int i, letter, other, symbol, used = 0
    cdef uint8_t* numbers = puzzle.text
    memset(puzzle, 0, sizeof(Puzzle))
    memset(counts, 0, sizeof(counts))
    puzzle.length = 2
    for i in range(length):
        symbol, letter = tables.symbols[in_plane(text[i])], 0
        if tables.scripts[symbol] == script:
            letter = 1
            while letter <= puzzle.letters and symbols[letter] != symbol:
                letter += 1
            if letter == MAX_CLASSES:
                return False
            symbols[letter], puzzle.letters = symbol, max(letter, puzzle.letters)
            counts[letter] += 1
        if tables.shapes[in_plane(text[i])] != MARK and (letter or numbers[puzzle.length - 1]):
            numbers[puzzle.length] = letter
            puzzle.length += 1
    puzzle.length += numbers[puzzle.length - 1] != 0
    ranks[0] = 0
    for letter in range(1, puzzle.letters + 1):
        ranks[letter] = 1
        for other in range(1, puzzle.letters + 1):
            ranks[letter] += counts[other] > counts[letter] or (counts[other] == counts[letter] and other < letter)
    for i in range(puzzle.length):
        numbers[i] = ranks[numbers[i]]
    for letter in range(1, MAX_CLASSES):
        puzzle.first_place[letter] = used
        for i in range(puzzle.length - 2 if letter <= puzzle.letters else 0):
            if numbers[i + 1] == letter or numbers[i + 2] == letter or (numbers[i] == letter and numbers[i + 1]):
                puzzle.places[used] = i
                used += 1
    puzzle.first_place[MAX_CLASSES] = used
    return puzzle.letters > 0


cdef inline int trigram_cost(const LanguageTable* language, const uint8_t* classes, const uint8_t* at) noexcept nogil:
    cdef int first = classes[at[0]] if at[1] else BOUNDARY  # nothing is remembered from the word before
    return language.trigrams[(first * language.size + classes[at[1]]) * language.size + classes[at[2]]]


cdef int whole_cost(const Puzzle* puzzle, const LanguageTable* language, const uint8_t* classes) noexcept nogil:
    cdef int i, cost = 0
    for i in range(puzzle.length - 2):
        cost += trigram_cost(language, classes, &puzzle.text[i])
    return cost


cdef inline int letter_cost(
    const Puzzle* puzzle, const LanguageTable* language, const uint8_t* classes, int letter
) noexcept nogil:
    cdef int i, cost = 0
    for i in range(puzzle.first_place[letter], puzzle.first_place[letter + 1]):
        cost += trigram_cost(language, classes, &puzzle.text[puzzle.places[i]])
    return cost


cdef inline void swap(Key* key, int letter, int other) noexcept nogil:
    key.classes[letter], key.classes[other] = key.classes[other], key.classes[letter]


cdef void climb(const Puzzle* puzzle, const LanguageTable* language, Key* key) noexcept nogil:
    """Swap pairs of letters for as long as that makes the text cheaper."""
    cdef int[MAX_CLASSES] costs
    cdef int letter, other, cost, last = max(puzzle.letters, language.size - 2)
    cdef bint improved = True, stale = True
    key.cost = whole_cost(puzzle, language, key.classes)
    while improved:
        improved = False
        for letter in range(1, puzzle.letters + 1):
            for other in range(letter + 1, last + 1):
                if stale:
                    for cost in range(1, last + 1):
                        costs[cost] = letter_cost(puzzle, language, key.classes, cost)
                    stale = False
                swap(key, letter, other)
                # This counts twice the trigrams that hold both letters, so it only says which swaps to try in full.
                cost = letter_cost(puzzle, language, key.classes, letter)
                cost += letter_cost(puzzle, language, key.classes, other)
                if cost < costs[letter] + costs[other]:
                    cost = whole_cost(puzzle, language, key.classes)
                    if cost < key.cost:
                        key.cost, improved, stale = cost, True, True
                        continue
                swap(key, letter, other)


cdef Key first_key(const Puzzle* puzzle, const Tables* tables, int number) noexcept nogil:
    """Climb from the key that matches the letters by frequency."""
    cdef Key key
    cdef int letter
    key.language, key.classes[0] = number, BOUNDARY
    for letter in range(1, MAX_CLASSES):
        key.classes[letter] = RARE + letter if RARE + letter < tables.languages[number].size else RARE
    climb(puzzle, &tables.languages[number], &key)
    return key


cdef void retry(
    const Puzzle* puzzle, const LanguageTable* language, Key* key, int times, uint32_t* state
) noexcept nogil:
    """Shake the key and climb again, keeping the best."""
    cdef Key trial
    for _ in range(times):
        trial = key[0]
        for _ in range(KICK):
            state[0] = state[0] * 1664525 + 1013904223
            swap(&trial, 1 + (state[0] >> 24) % min(puzzle.letters, <int>COMMON), 1 + (state[0] >> 8) % puzzle.letters)
        climb(puzzle, language, &trial)
        if trial.cost < key.cost:
            key[0] = trial


cdef void sort_keys(Key* keys, int count) noexcept nogil:
    cdef int i, j
    for i in range(count):
        for j in range(i + 1, count):
            if keys[j].cost < keys[i].cost:
                keys[i], keys[j] = keys[j], keys[i]


cdef Key solve(const Puzzle* puzzle, const Tables* tables, int script, double good_enough) noexcept nogil:
    """Try each language, then spend ever more on ever fewer of them."""
    cdef Key[MAX_SWAPPED_LANGUAGES] keys
    cdef uint32_t state = 1  # the same swaps every time, so that a text always gets the same verdict
    cdef int i, times = FIRST_RETRIES
    cdef int count = min(tables.end[script] - tables.first[script], <int>MAX_SWAPPED_LANGUAGES)
    for i in range(count):
        keys[i] = first_key(puzzle, tables, tables.first[script] + i)
        if keys[i].cost <= good_enough:
            return keys[i]
    for _ in range(ROUNDS):
        for i in range(count):
            retry(puzzle, &tables.languages[keys[i].language], &keys[i], times, &state)
            if keys[i].cost <= good_enough:
                return keys[i]
        sort_keys(keys, count)
        count, times = (count + 2) // 3, times * 2
    return keys[0]


cdef double plain_cost(const Tables* tables, const uint32_t* text, Py_ssize_t length, int script) noexcept nogil:
    """Bits a letter as they stand, on the same terms as a key's: no case, punctuation or rare accents."""
    cdef const LanguageTable* language
    cdef int number, first, second, third
    cdef Py_ssize_t i, count = 0
    cdef int64_t cost, best = -1
    for number in range(tables.first[script], tables.end[script]):
        language = &tables.languages[number]
        cost, count, first, second = 0, 0, BOUNDARY, BOUNDARY
        for i in range(length + 1):
            if i < length and tables.shapes[in_plane(text[i])] == MARK:
                continue
            third = language.classes[tables.symbols[in_plane(text[i])]] if i < length else BOUNDARY
            if third != BOUNDARY or second != BOUNDARY:
                cost += language.trigrams[(first * language.size + second) * language.size + third]
                count += 1
            first, second = (second if third != BOUNDARY else BOUNDARY), third
        best = cost if best < 0 else min(best, cost)
    return best / <double>(STEPS * count) if count else 0


def cost_of_letters(Model model not None, cnp.ndarray text):
    """Bits a letter or word end, in the language that suits the letters best, whatever their case and punctuation."""
    cdef const uint32_t* codes = <const uint32_t*>rows_of(text, sizeof(uint32_t))
    return plain_cost(&model.tables, codes, len(text), main_script(&model.tables, codes, len(text)))


def best_swap(Model model not None, cnp.ndarray text, double plain_enough):
    """What the best key found saves and leaves, in bits a letter; the letters that it names; and the text's length.

    None if the script has no alphabet, or the text costs no more than `plain_enough` bits a letter already.
    """
    cdef const uint32_t* codes = <const uint32_t*>rows_of(text, sizeof(uint32_t))
    cdef int length = min(len(text), CAPACITY), script = main_script(&model.tables, codes, length)
    cdef Puzzle puzzle
    cdef Key key
    if script == NO_SCRIPT or script >= HAN or not pose(&model.tables, codes, length, script, &puzzle):
        return None
    cdef double scale = STEPS * (puzzle.length - 2), plain = plain_cost(&model.tables, codes, length, script)
    if plain <= plain_enough:
        return None
    plain = plain * scale - KEY_COST * puzzle.letters
    cdef double good_enough = min(plain - CLEAR_GAIN * scale, READABLE_COST * scale)
    with nogil:
        key = solve(&puzzle, &model.tables, script, good_enough)
    return (plain - key.cost) / scale, key.cost / scale, puzzle.letters, puzzle.length - 2


cdef void unshift(const uint32_t* text, int length, int shift, Moved moved, uint32_t* shifted) noexcept nogil:
    """Spaces are often drawn by no glyph, so they stay."""
    cdef int i
    cdef uint32_t code
    for i in range(length):
        code = text[i] - shift
        if moved == ASCII_LETTERS:
            shifted[i] = code if text[i] != c" " and c"a" <= (code | 0x20) <= c"z" else text[i]
        elif moved == EVERYTHING and c"!" <= text[i] <= c"~":
            shifted[i] = c"!" + (code - c"!" + 2 * PRINTABLE) % PRINTABLE
        else:
            shifted[i] = code if text[i] >= 0xA0 else text[i]


def best_shift(Model model not None, cnp.ndarray text):
    """The shift of codes that makes the text cheapest, the index of its language or -1, and its bits."""
    cdef const uint32_t* codes = <const uint32_t*>rows_of(text, sizeof(uint32_t))
    cdef const Tables* tables = &model.tables
    cdef uint32_t[CAPACITY] shifted, best
    cdef int shift, winner = 0, length = min(len(text), CAPACITY), script = main_script(tables, codes, length)
    cdef int language = tables.first[script] if script > LATIN else tables.end[LATIN] - 1
    cdef int moved, first = BEYOND_ASCII if script > LATIN else ASCII_LETTERS
    cdef int64_t cost, lowest = -1
    cdef Fit fit
    with nogil:
        for moved in range(first, max(first, <int>EVERYTHING) + 1):
            for shift in range(-MAX_SHIFT, MAX_SHIFT + 1):
                if shift == 0 or (moved == EVERYTHING and not -PRINTABLE < 2 * shift <= PRINTABLE):
                    continue
                unshift(codes, length, shift, <Moved>moved, shifted)
                cost = text_cost(tables, shifted, length, language)
                if lowest < 0 or cost < lowest:
                    winner, lowest = shift, cost
                    memcpy(best, shifted, length * sizeof(uint32_t))
        fit = best_fit(tables, best, length, SHORTLIST)
    return winner, fit.language, fit.cost / <double>STEPS

"""The tuned numbers of the reuse check.

They were set on Clough and Stevenson's 57 short answers, but for the caps and the archive's, which
were checked on Wikipedia articles. scripts/bench/reuse.py tries each task with the CHAIN_POINTS
that the other two would choose.
"""

# Whether there is reuse. Lower numbers find heavier rewriting, and accuse more innocent writers.
# A sentence earns a point for each trigram that it shares, and more for its evidence.
NATS_PER_POINT = 10.0
CHANCE_POINTS = 0.1  # for each word; what independent writers on one topic earn
CHAIN_POINTS = 18.0  # what a chain of sentences must earn beyond that
CHAIN_GAP = 3  # sentences from one link of a chain to the next
CLOSE_COPY_WORDS = 12  # a sentence with so many of the source's words needs no chain ...
CLOSE_COPY_SHARE = 0.7  # ... if they make up this much of it
FEWEST_WORDS = 4  # of a text that is one close copy

# Which sentences are then marked, by their evidence in nats. Lower numbers trade precision for
# recall.
FAIR_EVIDENCE = 17.0
WEAK_EVIDENCE = 2.0  # enough among sentences that are freely reworded

# How well two different words must match, from 0 to 1.
LEAST_MATCH = 0.3  # to be aligned
GOOD_MATCH = 0.5  # to count in a trigram, and to be shown as a substitution
FEWEST_USES = 30  # in the corpus, for a word's vector to be trusted that far

# What a word taken from the source earns, in nats.
SURPRISE_BASE, SURPRISE_PER_LETTER = 3.0, 1.2
MOST_SURPRISE, FUNCTION_WORD_SURPRISE = 9.0, 4.5
TOPIC_REACH = 300  # words on either side, within which a word's other uses make it the topic's
CHANCE_PER_USE = 1 / 200  # that another writer on the topic has the word in that place

# What the other steps of an alignment cost, in nats. Lower costs follow freer rewriting.
ADDITION = 0.4
JUMP, JUMP_PER_WORD, FAR_JUMP = 2.5, 0.2, 5.0
SWAP, SWAP_IN_A_RUN = 3.0, 1.5  # of a word for a like one
CUT = 5.0  # for starting or stopping inside a sentence

# Lengths in words, which trade time against reach.
SHORTEST_UNIT, LONGEST_UNIT = 6, 48  # of what is aligned at a time
WINDOW = 80  # of the source, that a unit is aligned with

# Which exact runs are verbatim passages. Lower numbers cut reworded sentences into more pieces.
LONG_COPY = 15  # words; always
SHORT_COPY = 6  # words; if it is a whole sentence, or the rest of its sentence is the writer's own
CHANCE_MATCHES = 0.25  # the share of a writer's own content words that may match the source
CLAUSE = 15  # words; a reworded passage grows so far to reach the end of its sentence

# Which pairs of units are aligned. Higher caps trace a sentence to more places, and take longer.
CANDIDATES_PER_UNIT, CANDIDATES_PER_AUTHOR = 6, 2
UNITS_PER_KEY = 16
COMMON_KEY = 49  # units; past this a key's vote stops falling, so a class of copies is still found
PAIR_REACH = 3  # a content word is paired with this many that follow it
LEAST_VOTES, SHARE_OF_LEADER = 1.2, 0.3
LEAST_RESEMBLANCE = 4.0  # votes between two whole texts
DRAFT_SHARE = 0.5  # texts that share so much may be drafts of one text

# Which blocks of an archive are read. Lower numbers read more, and take longer.
ARCHIVE_WINDOW = 64  # words of a text, whose trigrams vote together
ARCHIVE_VOTES = 4.0
ARCHIVE_DISCOUNT = 0.25  # a trigram that n blocks have gives each a vote of n ** -this

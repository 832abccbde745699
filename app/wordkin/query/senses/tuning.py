"""The tuned numbers of senses and new words. All were set with wiki-40m's default model."""

TOO_COMMON = 2e-3  # share of the corpus; such a word goes with everything, and says nothing

# Finding senses. Set on the training half of ten words of CoarseWSD-20.
CONTEXTS = 200  # more reach a rare sense, and bring in more noise
FIRST_GROUPS = 10  # also the most senses; fewer let one group straddle two
CONTEXTS_PER_GROUP = 5  # at least, so that a rare word is not split by chance
CANDIDATES = 3000  # words that may be substitutes; more are slower, and reach rarer senses
SENSE_SUBSTITUTES = 20  # by which two groups are compared; more make all groups look alike

# Choosing a sense. Set on the same sentences.
REACH = 50  # tokens on each side; more tell the topic, and blur a text with two senses
DECAY = 0.4  # the power by which a word's weight falls with its distance
HALF_VARIANCE = 0.02  # a direction with this share of the contexts' variance is halved
FEWEST_CONTEXTS = 100  # weights made from fewer would hide most of any text
ASSOCIATIONS = 1.5  # the weight of raw associations, which keep detail, beside 1 for the vectors
ITSELF = 0.5  # what a context adds to its own column of the associations

# Placing a new word. Set on known words, in sentences of wiki-5m.
NEW_WORD_SUBSTITUTES = 50  # more are steadier, and vaguer
TOPIC = 0.6  # the weight of the sentences' own words, beside 1 for the substitutes
SAME_SIDE = 0.7  # the share of a near word's vote that heeds its side
UNSEEN = 20  # occurrences added to every word, so that a rare one cannot win by one accident
REPEAT = 0.7  # the power of a voter's summed nearness; 1 lets one repeated word decide
LEAST_VOTE = 0.6  # of a function word, which still tells the part of speech

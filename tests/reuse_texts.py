"""Texts for the tests of reuse, written for them."""

LIGHTHOUSE = [
    "The lighthouse was built in 1874 on a granite reef, after three colliers sank there in a "
    "single winter.",
    "Its keepers rowed ashore for paraffin and flour whenever the weather allowed them to launch "
    "the boat.",
    "A clockwork motor, wound by hand every forty minutes, turned the enormous lens on a bath of "
    "mercury.",
    "During the storm of 1903 a wave tore the fog bell from its bracket and flooded the lower "
    "storeroom.",
    "Automation arrived in 1988, and the last keeper left by helicopter with his logbooks and a "
    "ginger cat.",
]
READING = " ".join(LIGHTHOUSE)

PARAPHRASE = [
    "When a trio of coal ships went down within one cold season, a beacon was erected upon the "
    "rocky shoal in 1874.",
    "If conditions permitted, the crew would paddle their dinghy to land to fetch kerosene and "
    "meal.",
    "The huge optic rotated in a pool of quicksilver, driven by a spring mechanism that was "
    "cranked manually throughout the night.",
    "In the 1903 gale, a breaker ripped the warning gong off its mount, and the bottom stockroom "
    "was swamped.",
    "The final attendant departed by chopper in 1988, taking journals and an orange tomcat along, "
    "as machines took over.",
]

SAME_TOPIC = (
    "Few buildings are as lonely as a lighthouse. The keepers of this one lived for weeks on the "
    "reef with nothing to do but polish the lens and watch the weather. Ships still pass it in "
    "winter, though no keeper has been needed since automation. I would not want to be there in "
    "a storm, and I doubt that a boat could land."
)

BREAD = (
    "Sourdough needs patience more than skill. A starter of rye and water ferments on the "
    "windowsill until it smells faintly of apples. Bakers fold the dough gently, then chill it "
    "overnight so that flavour can develop."
)
BEES = (
    "Honeybees tell each other where clover grows by dancing inside their hive. Scouts waggle "
    "longer for distant meadows. By autumn a strong colony has stored enough honey to survive "
    "until the willows bloom again."
)
CHESS = (
    "Beginners at chess bring out their queen too early and lose time retreating. Coaches teach "
    "them to castle quickly, fight for central squares, and trade pieces only when ahead in "
    "material or cramped for space."
)
ASSIGNMENT = (
    "Describe in about five hundred words a building that changed the lives of those who worked "
    "in it, and explain which sources you consulted."
)

RUSSIAN = (
    "Старый маяк построили на гранитной скале после того, как за одну зиму рядом затонули три "
    "корабля. Смотрители ходили на вёслах за керосином и мукой, когда позволяла погода."
)
OTHER_RUSSIAN = (
    "Хороший хлеб требует терпения, а не особого умения. Закваска стоит на окне до тех пор, пока "
    "не начнёт пахнуть яблоками, и только тогда пекарь ставит тесто."
)
GREEK = (
    "Ο παλιός φάρος χτίστηκε πάνω σε γρανιτένιο βράχο, αφού τρία πλοία βυθίστηκαν εκεί μέσα σε "
    "έναν χειμώνα. Οι φύλακες πήγαιναν με τη βάρκα για αλεύρι όποτε το επέτρεπε ο καιρός."
)
OTHER_GREEK = (
    "Το καλό ψωμί θέλει υπομονή περισσότερο από τέχνη. Το προζύμι μένει στο παράθυρο ώσπου να "
    "μυρίσει μήλο, και μόνο τότε ο φούρναρης ζυμώνει."
)
CHINESE = "这座灯塔建在礁石上，因为一个冬天里有三艘运煤船在那里沉没。守塔人划船上岸买面粉。"
OTHER_CHINESE = "做面包需要的是耐心而不是技巧。酵母放在窗台上慢慢发酵，直到闻起来有苹果的香味。"

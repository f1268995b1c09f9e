"""A paragraph in each of some languages, written for these tests."""

PARAGRAPHS = {
    "de": "Der alte Müller stand am Fenster und sah über die verschneiten Felder. „Wo bleibt sie "
    "nur?“, fragte er leise. Niemand antwortete ihm, denn die Kinder waren längst eingeschlafen. "
    "Endlich öffnete sich die Haustür, und seine Tochter trat mit einer Laterne herein.",
    "es": "El viejo molinero miraba los campos nevados desde la ventana. Nadie le respondió, "
    "porque los niños dormían desde hacía horas. Por fin se abrió la puerta, y su hija entró con "
    "una linterna en la mano.",
    "fr": "Le vieux meunier regardait les champs enneigés par la fenêtre. Personne ne lui "
    "répondit, car les enfants dormaient depuis longtemps. Enfin la porte s'ouvrit, et sa fille "
    "entra avec une lanterne à la main.",
    "it": "Il vecchio mugnaio guardava i campi innevati dalla finestra. Nessuno gli rispose, "
    "perché i bambini dormivano già da molte ore. Finalmente la porta si aprì, e sua figlia entrò "
    "con una lanterna in mano.",
    "nl": "De oude molenaar stond bij het raam en keek over de besneeuwde velden. Niemand gaf hem "
    "antwoord, want de kinderen sliepen al lang. Eindelijk ging de deur open, en zijn dochter had "
    "een lantaarn in haar hand.",
    "da": "Den gamle møller stod ved vinduet for at se ud over de hvide marker. Ingen svarede ham, "
    "for børnene var faldet i søvn. Endelig gik døren op, og hans datter kom ind med en lygte i "
    "hånden.",
    "hu": "Az öreg molnár az ablaknál állt, és a havas mezőket nézte. Senki sem válaszolt neki, "
    "mert a gyerekek már régen aludtak. Végül kinyílt az ajtó, és belépett a lánya egy lámpással.",
    "pl": "Stary młynarz stał przy oknie i patrzył na ośnieżone pola. Nikt mu nie odpowiedział, bo "
    "dzieci dawno już spały. Wreszcie drzwi się otworzyły i weszła jego córka z latarnią w ręku.",
    "ru": "Старый мельник стоял у окна и смотрел на заснеженные поля. Никто ему не ответил, потому "
    "что дети давно спали. Наконец дверь открылась, и вошла его дочь с фонарём в руке.",
    "ar": "وقف الطحان العجوز عند النافذة ونظر إلى الحقول البيضاء. لم يجبه أحد لأن الأطفال ناموا "
    "منذ وقت طويل. وأخيراً انفتح الباب ودخلت ابنته وفي يدها مصباح.",
    "zh": "老磨坊主站在窗前，望着白雪覆盖的田野。没有人回答他，因为孩子们早就睡着了。",
}
GERMAN = "\n\n".join([PARAGRAPHS["de"]] * 30)

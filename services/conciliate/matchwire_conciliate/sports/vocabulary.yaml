# Words that say nothing of which club is meant.
legal_forms: >-
  fc afc cf sc ac fk sk sv vfb vfl vfr tsg tsv fsv bsc ssv spvgg cd ud sd rc rcd ca as ss ssc us ec se
  acf cfc bc if ff bk ik nk hnk kv kaa krc rsc ogc osc jk sfc cs club clube calcio football futbol
  futebol fussball de da do del di of the and y e
# Words that many clubs share.
common: >-
  united utd city town county rovers wanderers athletic albion real sporting deportivo atletico
  borussia racing dynamo dinamo olympique saint st san al republic islands
abbreviations: {utd: united}
women: >-
  women womens woman ladies female girls wfc frauen damen feminin feminine feminines feminino feminina
  femenino femenina femenil femeni femminile vrouwen dames kvinner kvinder wsl nwsl damallsvenskan
  toppserien nadeshiko
youth: youth academy junioren jugend juvenil primavera
reserve: reserve reserves res
# After a club's name.
second_side: ii iii b 2
# An undecided side is one of `unknown`, or one of `outcomes` with a number or one of `ties`.
unknown: tbd tba tbc nn na unknown undecided bye winner loser tobedecided tobedetermined tobeconfirmed
outcomes: winner winners loser losers runner runners place 1st 2nd 3rd third sieger verlierer
ties: group match game final finals semifinal quarterfinal round playoff path sf qf gruppe spiel
friendly: friendly friendlies amistoso amistosos amical amicaux amichevole amichevoli testspiele
competition_noise: fifa fussball football soccer the 1
# In front of a competition's name, these make it another competition.
tiers: 2 3 4 second third segunda tercera club europa conference qualification qualifying
# National teams' other and former names, where the country is the same.
countries:
  Benin: [Dahomey]
  Bosnia and Herzegovina: [Bosnia]
  Burkina Faso: [Upper Volta]
  Cape Verde: [Cabo Verde, Cape Verde Islands]
  China: [China PR]
  Chinese Taipei: [Taiwan]
  Czech Republic: [Czechia]
  DR Congo: [Zaire, Congo-Kinshasa, Democratic Republic of the Congo]
  Eswatini: [Swaziland]
  Ghana: [Gold Coast]
  Iran: [IR Iran]
  Ivory Coast: [Côte d'Ivoire]
  Kyrgyzstan: [Kyrgyz Republic]
  Myanmar: [Burma]
  Netherlands: [Holland]
  North Korea: [Korea DPR]
  North Macedonia: [Macedonia, FYR Macedonia]
  Samoa: [Western Samoa]
  Sri Lanka: [Ceylon]
  Timor-Leste: [East Timor]
  Turkey: [Türkiye]
  United States: [USA]
  Zambia: [Northern Rhodesia]
  Zimbabwe: [Southern Rhodesia]

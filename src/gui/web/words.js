// The page's text, in English and in Russian.

/** @type {Record<string, [string, string]>} */
const WORDS = {
  russian: ["Russian", "Русские"],
  brazilian: ["Brazilian", "Бразильские"],
  poddavki: ["Poddavki", "Поддавки"],
  spantsiretti: ["10×8 (Spantsiretti)", "10×8 (Спанцирети)"],
  bashni: ["Bashni", "Башни"],
  laska: ["Laska", "Ласка"],
  vigman: ["Vigman", "Шашки Вигмана"],
  variant: ["Variant", "Вариант"],
  play: ["Play", "Играть"],
  edit: ["Edit", "Расставить"],
  open: ["Open", "Открыть"],
  save: ["Save", "Сохранить"],
  otherLanguage: ["Рус", "Eng"],
  analysis: ["Analysis (L)", "Анализ (L)"],
  analysisOff: ["Analysis is off", "Анализ выключен"],
  lines: ["Lines", "Число вариантов"],
  depth: ["Depth", "Глубина"],
  speed: ["M nodes/s", "млн поз./с"],
  graph: ["Evaluation graph", "График оценки"],
  toStart: ["To the start (Home)", "В начало (Home)"],
  back: ["Back (←)", "Назад (←)"],
  forward: ["Forward (→); ↑ and ↓ change the variation", "Вперёд (→); ↑ и ↓ меняют вариант"],
  toEnd: ["To the end (End)", "В конец (End)"],
  flip: ["Flip the board (F)", "Перевернуть доску (F)"],
  takeBack: ["Take back", "Вернуть ход"],
  hint: ["Hint", "Подсказка"],
  resign: ["Resign", "Сдаться"],
  promote: ["Main line", "Главный"],
  review: ["Review", "Разбор"],
  reviewing: ["Reviewing…", "Идёт разбор…"],
  white: ["White", "Белые"],
  black: ["Black", "Чёрные"],
  you: ["You", "Вы"],
  whiteToMove: ["White to move", "Ход белых"],
  blackToMove: ["Black to move", "Ход чёрных"],
  sideToMove: ["Side to move", "Очередь хода"],
  otherGame: ["Now move in the other game", "Теперь ход во второй партии"],
  whiteWins: ["White wins", "Победа белых"],
  blackWins: ["Black wins", "Победа чёрных"],
  drawn: ["Draw", "Ничья"],
  onTime: ["on time", "время истекло"],
  resigned: ["by resignation", "соперник сдался"],
  win: ["win", "выигрыш"],
  draw: ["draw", "ничья"],
  loss: ["loss", "проигрыш"],
  in: ["in", "за"],
  editor: ["Position editor", "Расстановка"],
  editorHelp: ["Pick a piece, then click squares.", "Выберите шашку и щёлкайте по полям."],
  towerHelp: ["Each click puts the piece on top of the tower.", "Каждый щелчок кладёт шашку на верх башни."],
  w: ["White man", "Белая шашка"],
  W: ["White king", "Белая дамка"],
  b: ["Black man", "Чёрная шашка"],
  B: ["Black king", "Чёрная дамка"],
  erase: ["Erase", "Убрать"],
  clear: ["Clear", "Очистить"],
  startPosition: ["Start position", "Начальная позиция"],
  thisPosition: ["This position", "Текущая позиция"],
  cancel: ["Cancel", "Отмена"],
  close: ["Close", "Закрыть"],
  done: ["Done", "Готово"],
  playTitle: ["Play the engine", "Игра с программой"],
  youPlay: ["You play", "Ваш цвет"],
  level: ["Level", "Уровень"],
  clock: ["Clock", "Контроль"],
  noClock: ["None", "Без часов"],
  from: ["From", "Начать с"],
  start: ["Start", "Начать"],
  openTitle: ["Open a FEN or PDN", "Открыть FEN или PDN"],
  pasteHere: ["Paste a FEN or PDN here", "Вставьте сюда FEN или PDN"],
  file: ["File", "Файл"],
  load: ["Load", "Загрузить"],
  noGames: ["There is no game in that text.", "В этом тексте нет партий."],
  tooLarge: ["The file is larger than 8 MB.", "Файл больше 8 МБ."],
  saveFen: ["Save FEN", "Сохранить FEN"],
  savePdn: ["Save PDN", "Сохранить PDN"],
  notStored: ["The browser cannot keep this game; save it as PDN.", "Браузер не может запомнить партию; сохраните её в PDN."],
  disconnected: ["The engine has gone. Start shashki gui and reload.", "Нет связи с программой. Запустите shashki gui и обновите страницу."],
  "no move left": ["no move left", "нет ходов"],
  "one piece left": ["one piece left", "осталась одна шашка"],
  "both games are over": ["both games are over", "обе партии окончены"],
};

let russian = false;

/** @param {string} key */
export const word = (key) => WORDS[key]?.[Number(russian)] ?? key;

/**
 * The engine's reason for a result. In Russian a draw is named by its article alone.
 * @param {string} reason
 */
export function reasonText(reason) {
  const article = /\((7\.2\.\d)\)/.exec(reason);
  return russian && article ? `пункт ${article[1]} правил` : word(reason);
}

/** @param {string} language `en` or `ru` */
export function speak(language) {
  russian = language === "ru";
  document.documentElement.lang = language;
  for (const node of document.querySelectorAll("[data-word]")) node.textContent = word(node.getAttribute("data-word") ?? "");
  for (const node of document.querySelectorAll("[data-label]")) {
    const label = word(node.getAttribute("data-label") ?? "");
    for (const name of ["title", "aria-label", "placeholder"]) node.setAttribute(name, label);
  }
}

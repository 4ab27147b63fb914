// What is wrong now, from the status. Cards with one kind of trouble share a line, so that all of it fits a
// phone's screen.

// The temperatures are those of the alert AditCardHot.
const isWarm = card => card.temp_c >= 85 || card.memory_temp_c >= 100;
const wasRestarted = card => card.last_restart_s !== null && card.last_restart_s < DAY_S;
const rejectsMany = ({accepted, rejected}) => rejected >= 3 && rejected > 0.05 * (accepted + rejected);

function heatText(card) {
  return [reading(card.temp_c, ' °C'), reading(card.memory_temp_c, ' °C in its memory')].filter(Boolean).join(
      ', ');
}

// The worst first. `word` marks a card's tile, and `notice` matches the miner's own words for it.
const CARD_TROUBLES = [
  {
    level: 'bad',
    word: '✕ dead',
    has: card => card.state === 'failed',
    title: 'dead',
    notice: /^card \d+ is disabled/,
  },
  {
    level: 'bad',
    word: '▲ too hot',
    has: card => card.state === 'hot',
    title: 'too hot, paused',
    notice: /^card \d+ is too hot/,
  },
  {
    level: 'bad',
    word: '↻ down',
    has: card => card.state === 'restarting',
    title: 'being restarted',
    notice: /^card \d+ is being restarted/,
  },
  {
    level: 'warn',
    word: '▲ hot',
    has: card => isWarm(card) && card.state !== 'hot',
    title: 'running hot',
    detail: card => `is at ${heatText(card)}`,
  },
  {
    level: 'warn',
    word: '↻ restarted',
    has: card => wasRestarted(card) && !['failed', 'restarting'].includes(card.state),
    title: 'restarted',
    remark: cards => `${duration(Math.min(...cards.map(card => card.last_restart_s)))} ago`,
    detail: card => `was restarted ${duration(card.last_restart_s)} ago` +
        (card.restarts > 1 ? `, and ${card.restarts} times in this run` : ''),
  },
];

function cardOfNotice(notice) {
  const [, number, rest] = /^(?:card|GPU|CPU) (\d+)(?::| is)? (.*)/s.exec(notice) ?? [];
  return number === undefined ? null : {index: Number(number), rest};
}

const troubleNotices = status => status.notices.filter(notice => !status.notes.includes(notice));

// Notices that differ only in the card's number become one.
function noticeLines(notices, level) {
  const groups = new Map();
  for (const notice of notices) {
    const key = cardOfNotice(notice)?.rest ?? notice;
    groups.set(key, [...groups.get(key) ?? [], notice]);
  }
  return [...groups].map(([text, group]) => {
    const cards = group.map(cardOfNotice).filter(Boolean).map(card => card.index);
    const title = cards.length ? `${cardsText(cards)}: ${text}` : capitalized(text);
    // Its numbers may change while it lasts.
    return {key: text.replace(/[\d.]+/g, ''), level, title, details: []};
  });
}

// Each has a `key`, a `level`, a `title` for one line, and `details`.
function problemsOf(status) {
  const problems = [], cards = status.devices;
  let notices = troubleNotices(status);
  const add = (key, level, title, isItsNotice, details = []) => {
    problems.push({key, level, title, details: [...notices.filter(isItsNotice), ...details]});
    notices = notices.filter(notice => !isItsNotice(notice));
  };
  const whose = some => some.length === cards.length ? '' : `${cardsText(some.map(card => card.index))}: `;

  const isPoolless = notice => notice.includes('no pool has work');
  const idle = cards.filter(card => !card.algo);
  if (notices.some(isPoolless))
    add('no pool', 'bad', capitalized(`${idle.length ? whose(idle) : ''}no pool has work`), isPoolless);
  if (status.missing) {
    add('missing', 'bad', `${counted(status.missing_cards || 1, 'card')} missing`,
        notice => notice === status.missing);
  }
  for (const {level, has, title, remark, notice, detail} of CARD_TROUBLES) {
    const some = cards.filter(has), numbers = some.map(card => card.index);
    if (!some.length) continue;
    add(title, level, `${cardsText(numbers)}: ${title}${remark ? ` ${remark(some)}` : ''}`,
        text => notice?.test(text) && numbers.includes(cardOfNotice(text).index),
        detail && some.map(card => `card ${card.index} ${detail(card)}`));
  }
  const onSpare = cards.filter(card => card.on_backup);
  if (onSpare.length) {
    const pools = distinct(onSpare.map(card => card.pool)).join(', ');
    add('spare', 'warn', capitalized(`${whose(onSpare)}on the spare pool ${pools}`),
        notice => notice.includes('mining at the backup'));
  }
  if (status.config.problem) {
    add('config', 'bad', 'Not on its config file',
        notice => notice.startsWith('mining on the last good config'));
  }
  if (rejectsMany(status)) {
    const share = Math.round(100 * status.rejected / (status.accepted + status.rejected));
    add('rejected', 'warn', `${share}% of the shares are rejected`, () => false);
  }
  if (!cards.length) add('no card', 'bad', 'No card can be used', () => false);
  problems.push(...noticeLines(notices, 'warn'));
  return ['bad', 'warn'].flatMap(level => problems.filter(problem => problem.level === level));
}

// The `level` and the `word` of a card's tile.
function markOf(card, status) {
  const trouble = CARD_TROUBLES.find(({has}) => has(card));
  if (trouble) return trouble;
  if (card.state === 'idle' && !card.algo) return {level: 'warn', word: '! no pool'};
  if (troubleNotices(status).some(notice => cardOfNotice(notice)?.index === card.index))
    return {level: 'warn', word: '! trouble'};
  if (card.state === 'paused')
    return {level: 'quiet', word: card.paused_by === 'loss' ? 'resting' : 'paused'};
  // Milder, as it is true of most cards at once.
  if (card.on_backup) return {level: 'spare', word: '⇄ spare'};
  return {level: card.state === 'mining' ? 'good' : 'quiet', word: card.state};
}

// The first screen: the rates and their pools, the verdict, and a tile for each card.

const MOST_PROBLEM_LINES = 11;
const SIGNS = {
  bad: '✕',
  warn: '!',
  quiet: 'i'
};
const STATE_LEVELS = {
  mining: 'good',
  standby: 'quiet',
  paused: 'quiet',
  tuning: 'quiet',
  failed: 'bad',
  down: 'bad',
  stopped: 'bad',
  hot: 'bad',
};
const levelOf = state => STATE_LEVELS[state] ?? 'warn';

// A list of terms and values, without those that are unknown.
function facts(id, pairs) {
  const known = pairs.filter(([, value]) => value !== null);
  return html(
      'dl', {id},
      known.map(
          ([term, value]) => html('div', {'data-key': term}, html('dt', {}, term), html('dd', {}, value))));
}

function showHead(status) {
  const state = status.state + (status.power.schedule === 'pause' ? ' by the schedule' : '');
  show(
      'head', html('h1', {class: 'line'}, status.rig),
      html('span', {id: 'state', class: levelOf(status.state)}, state),
      html('small', {class: 'line'}, `up ${duration(status.uptime_s)} · adit ${status.version}`));
}

function rateBlock(algo, cards) {
  const rate = cards.reduce((sum, card) => sum + card.rate, 0);
  const pools = distinct(cards.map(card => card.on_backup ? `spare ${card.pool}` : card.pool));
  const isSpare = cards.some(card => card.on_backup);
  return html(
      'p', {'data-key': algo}, html('b', {class: 'line'}, scaled(rate, cards[0].unit)),
      html('small', {class: `line ${isSpare ? 'warn' : ''}`}, `${algo} at ${pools.join(', ')}`));
}

function showTotals(status) {
  const {devices: cards, power} = status;
  const algos = distinct(cards.map(card => card.algo).filter(Boolean)).sort();
  const rates = algos.map(algo => rateBlock(algo, cards.filter(card => card.algo === algo)));
  const none = html(
      'p', {}, html('b', {}, scaled(0, status.pools[0]?.unit ?? status.unit)),
      html('small', {class: 'line bad'}, `no work from ${status.pools.map(pool => pool.name).join(', ')}`));
  const temperatures = cards.map(card => card.temp_c).filter(value => value !== null);
  const moneyTerm = ['profit a day', 'revenue a day', 'cost a day'].find(term => MONEY_COLUMNS[term](status));
  const mining = cards.filter(card => card.state === 'mining');
  const figures = [
    ['cards', `${mining.length} of ${cards.length + status.missing_cards}`],
    ['hottest', temperatures.length ? reading(Math.max(...temperatures), ' °C') : null],
    [power.cap_w ? `cap ${Math.round(power.cap_w)} W` : 'power', reading(status.watts, ' W')],
    [moneyTerm, moneyTerm ? MONEY_COLUMNS[moneyTerm](status) : null],
  ];
  show('totals', html('div', {id: 'rates'}, rates.length ? rates : none), facts('figures', figures));
}

function problemLine({key, level, title, details}) {
  return html(
      'details', {'data-key': `problem ${key}`, class: level === 'quiet' ? 'note' : 'problem'},
      html('summary', {}, html('b', {class: level}, SIGNS[level]), html('span', {class: 'line'}, title)),
      details.map(detail => html('p', {}, capitalized(detail))));
}

// Those past `most` share the last line.
function problemLines(problems, most, thing) {
  if (problems.length <= most) return problems.map(problemLine);
  const rest = problems.slice(most - 1);
  const title = counted(rest.length, most > 1 ? `more ${thing}` : thing);
  const details = rest.flatMap(problem => [problem.title, ...problem.details]);
  return [...problems.slice(0, most - 1), {key: thing, level: rest[0].level, title, details}].map(
      problemLine);
}

function verdictOf(status, problems) {
  if (problems.length) return {level: problems[0].level, text: counted(problems.length, 'problem')};
  if (status.state === 'mining') return {level: 'good', text: 'All is well'};
  const text = {paused: 'Paused, as asked', tuning: 'Tuning'}[status.state] ?? `Not mining: ${status.state}`;
  return {level: levelOf(status.state), text};
}

// What the night was like, in a line that leads to the whole story.
function lastDayLink(incidents, day) {
  const since = day.time - DAY_S;
  const recent = incidents.filter(incident => !isChoice(incident) && isSince(incident, since));
  const lost = day.outages.reduce((sum, {start, end}) => sum + end - Math.max(start, since), 0);
  const text = recent.length ? counted(recent.length, 'incident') : 'no incident';
  return html(
      'p', {id: 'last-day'}, 'Last 24 h: ', html('a', {href: '#incidents-title'}, text),
      lost > 0 && `, ${duration(lost)} without mining`);
}

function showHealth(status, incidents, day, clockError) {
  const problems = problemsOf(status), {level, text} = verdictOf(status, problems);
  const notes = [...status.notes];
  if (Math.abs(clockError) > 300)
    notes.push(`the rig's clock is ${duration(Math.abs(clockError))} ${clockError > 0 ? 'ahead' : 'behind'}`);
  document.title = `${status.rig}: ${text.toLowerCase()}`;
  byId('health').className = `panel ${level}`;
  show(
      'health', html('h2', {id: 'verdict'}, level === 'good' ? `✓ ${text}` : text),
      problemLines(problems, MOST_PROBLEM_LINES, 'problem'),
      problemLines(noticeLines(notes, 'quiet'), problems.length > 4 ? 1 : 3, 'note'),
      day && lastDayLink(incidents, day));
}

function showTiles(status, chosen) {
  const tile = card => {
    const {level, word} = markOf(card, status);
    const more = [reading(card.watts, ' W'), modelOf(card)].filter(Boolean).join(' · ');
    return html(
        'button', {
          class: `tile ${level}`,
          'data-key': card.index,
          'data-card': card.index,
          'aria-pressed': card === chosen
        },
        html('span', {class: 'top'}, html('b', {}, `${card.index}`), ' ', reading(card.temp_c, ' °C')),
        html('span', {class: 'line'}, scaled(card.rate, card.unit)), html('span', {class: 'line wide'}, more),
        html('span', {class: 'line word'}, word));
  };
  show('tiles', status.devices.map(tile));
}

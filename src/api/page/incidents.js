// Incidents as sentences, each above the miner's own words.

// More, if they are of the last day.
const INCIDENTS_SHOWN = 12;

// By kind: what the subject was while it lasted.
const STATES = {
  spare: 'on a spare pool',
  no_pool: 'without a pool',
  no_nonces: 'out of work',
  hot: 'too hot',
  power: 'paused by the power cap',
  missing: 'missing',
  stop: 'stopped',
  crash: 'down',
  driver: 'without a working driver',
  prices: 'without usable prices',
  ...Object.fromEntries(['worker', 'stall', 'slow', 'wrong', 'xid'].map(kind => [kind, 'disabled'])),
};

// By kind: what it did at one moment.
const EVENTS = {
  pool: 'had an error',
  worker: 'failed',
  stall: 'stalled',
  slow: 'was slow',
  wrong: 'gave wrong results',
  xid: 'had a driver error',
  missing: 'went missing',
  tune: 'failed a step of tuning',
  failure: 'could not go on',
  reboot: 'needed a reboot',
};

const SUBJECTS = {
  rig: 'The rig',
  prices: 'The rig',
  config: 'The config',
  state: 'The state folder'
};

const isChoice = incident => incident.kind === 'choice';
const isSince = (incident, time) => incident.ongoing || (incident.end_time ?? incident.last_time) > time;

function sentenceOf({kind, subject, text, count, time, last_time, ongoing, end_time, duration_s}) {
  const who = Object.hasOwn(SUBJECTS, subject) ? SUBJECTS[subject] :
                                                 capitalized(subject.replace(/^[GC]PU (?=\d)/, 'card '));
  const [was, has] = subject.startsWith('cards ') ? ['were', 'have'] : ['was', 'has'];
  const at = other => moment(other, time);
  const length = suffix => duration_s === null ? '' : ` (${duration(duration_s)}${suffix})`;
  const state = kind === 'missing' && subject === 'rig' ? 'short of cards' : STATES[kind];

  if (kind === 'choice') return `At ${at(time)}, ${who.toLowerCase()}: ${text}.`;
  if (ongoing) {
    const what = `${who} ${has} ${state ? `been ${state}` : 'had a problem'} since ${at(last_time)}`;
    return count > 1 ? `${what}, and ${count} times since ${at(time)}${length(' in all')}.` :
                       `${what}${length(' so far')}.`;
  }
  const lasted = end_time !== null;
  const what = `${who} ${(lasted ? state && `${was} ${state}` : EVENTS[kind]) ?? 'had a problem'}`;
  const [first, last] = [at(time), at(end_time ?? last_time)], times = count > 1 ? ` ${count} times` : '';
  const when = first === last ? `at ${first}` :
      times ? `between ${first} and ${last}` :
              `from ${first} to ${last}`;
  return `${what}${times} ${when}${length(times && ' in all')}.`;
}

function dayName(time) {
  const yesterday = new Date();
  yesterday.setDate(yesterday.getDate() - 1);
  if (isSameDay(time, Date.now() / 1000)) return 'Today';
  return isSameDay(time, yesterday / 1000) ? 'Yesterday' : longDate(time);
}

// Under a heading for each day.
function incidentList(incidents) {
  const days = new Map();
  for (const incident of incidents) {
    const {time, kind, subject, text, ongoing} = incident, day = dateOf(time).toDateString();
    if (!days.has(day)) days.set(day, {time, lines: []});
    days.get(day).lines.push(html(
        'li', {'data-key': `${time} ${kind} ${subject}`, class: ongoing ? 'ongoing' : ''},
        html('p', {}, sentenceOf(incident)), !isChoice(incident) && html('small', {}, capitalized(text))));
  }
  return [...days].map(
      ([day, {time, lines}]) =>
          html('div', {'data-key': day}, html('h3', {}, dayName(time)), html('ul', {}, lines)));
}

function showIncidents(all) {
  const newestFirst = [...all].reverse().sort((one, other) => other.time - one.time);
  const troubles = newestFirst.filter(incident => !isChoice(incident));
  const isShown = (incident, place) =>
      place < INCIDENTS_SHOWN || isSince(incident, Date.now() / 1000 - DAY_S);
  const folded = (key, incidents, thing) => incidents.length > 0 &&
      html('details', {'data-key': key}, html('summary', {}, counted(incidents.length, thing)),
           incidentList(incidents));
  show(
      'incidents', troubles.length ? incidentList(troubles.filter(isShown)) : 'Nothing has gone wrong.',
      folded('older', troubles.filter((incident, place) => !isShown(incident, place)), 'older incident'),
      folded('choices', newestFirst.filter(isChoice), 'price-led choice'));
}

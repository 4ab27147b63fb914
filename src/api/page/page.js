// Asks the rig, and follows the viewer's choices.

const REFRESH_MS = 5000;
const HISTORY_REFRESH_MS = 60000;
const RIG_DAY = 'history/day';

// What the viewer has chosen. The browser keeps it for a reload.
const view = history.state ?? {
  card: null,
  range: 'day',
  open: matchMedia('(min-width: 64rem)').matches ? ['all-cards'] : [],
  scroll: 0,
};

let rigStatus = null, rigIncidents = [], answeredAt = Date.now(), pointedAt = null;
let refreshTimer = null, rememberTimer = null, isRestored = false;
const records = new Map();  // By path: {record, at}.

const chosenCard = () => rigStatus.devices.find(card => card.index === view.card);
const chosenPath = () => `history/${view.range}${chosenCard() ? `/${view.card}` : ''}`;
const foldKey = details => details.id || details.dataset.key;

function showCharts() {
  showChosen(rigStatus, chosenCard(), view.range, records.get(chosenPath())?.record, pointedAt);
}

function showAll() {
  const day = records.get(RIG_DAY);
  showHead(rigStatus);
  showTotals(rigStatus);
  showHealth(rigStatus, rigIncidents, day?.record, day ? day.record.time - day.at / 1000 : 0);
  showTiles(rigStatus, chosenCard());
  showCharts();
  showIncidents(rigIncidents);
  showTables(rigStatus);
}

function showSilence(isSilent) {
  const text = `No answer from the rig since ${moment(answeredAt / 1000, Date.now() / 1000)}`;
  show('silence', isSilent && text);
  byId('silence').hidden = !isSilent;
  document.body.classList.toggle('stale', isSilent);
  if (!isSilent) return;
  document.title = `${rigStatus?.rig ?? 'adit'}: no answer`;
  if (rigStatus) show('verdict', 'Unknown');
}

async function ask(path) {
  const response = await fetch(path, {signal: AbortSignal.timeout(2 * REFRESH_MS)});
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return response.json();
}

async function renewRecord(path) {
  const known = records.get(path);
  if (known?.record.series.length && Date.now() - known.at < HISTORY_REFRESH_MS) return;
  records.set(path, {record: await ask(path), at: Date.now()});
}

// The browser cannot do this itself, as the page is empty until the rig has answered.
function restoreView() {
  for (const details of document.querySelectorAll('details'))
    details.open = view.open.includes(foldKey(details));
  scrollTo(0, view.scroll);
  isRestored = true;
}

// Not at once, as browsers limit how often it may be done.
function rememberView() {
  clearTimeout(rememberTimer);
  rememberTimer = setTimeout(() => {
    if (!isRestored) return;
    view.open = [...document.querySelectorAll('details[open]')].map(foldKey);
    view.scroll = scrollY;
    history.replaceState(view, '');
  }, 300);
}

async function refresh() {
  try {
    const [status, incidents] = await Promise.all([ask('status'), ask('incidents')]);
    if (rigStatus && status.version !== rigStatus.version) location.reload();
    // After a restart, the cards may have other numbers.
    if (status.uptime_s < rigStatus?.uptime_s) records.clear();
    [rigStatus, rigIncidents, answeredAt] = [status, incidents, Date.now()];
    await Promise.allSettled(distinct([RIG_DAY, chosenPath()]).map(renewRecord));
    showAll();
    showSilence(false);
    if (!isRestored) restoreView();
  } catch (error) {
    console.warn(error);
    showSilence(true);
  }
  clearTimeout(refreshTimer);
  refreshTimer = setTimeout(refresh, REFRESH_MS);
}

async function choose({card, range}) {
  if (range) view.range = range;
  if (card !== undefined) view.card = card === '' || Number(card) === view.card ? null : Number(card);
  pointedAt = null;
  // Selected text would stay, and pass for the new card's.
  getSelection().removeAllRanges();
  rememberView();
  showTiles(rigStatus, chosenCard());
  await Promise.allSettled([renewRecord(chosenPath())]);
  showCharts();
  if (card) byId('chosen').querySelector('figure')?.scrollIntoView({block: 'nearest'});
}

function point(event) {
  const plot = event.target.closest('svg[data-start]');
  if (!plot && pointedAt === null) return;
  const box = plot?.getBoundingClientRect();
  const share = plot && Math.min(1, Math.max(0, (event.clientX - box.left) / box.width));
  pointedAt = plot && Number(plot.dataset.start) + share * plot.dataset.span;
  showCharts();
}

history.scrollRestoration = 'manual';
addEventListener('click', event => {
  const button = event.target.closest('button');
  if (button) choose(button.dataset);
});
for (const type of ['pointermove', 'pointerdown']) byId('chosen').addEventListener(type, point);
for (const type of ['scroll', 'toggle']) addEventListener(type, rememberView, true);
// A phone that wakes up must not show the evening's verdict.
document.addEventListener('visibilitychange', () => document.hidden || refresh());
refresh();

// Numbers and times as text. Times are in the viewer's zone, and an unknown reading is null.

const HOUR_S = 3600, DAY_S = 24 * HOUR_S;

function scaled(value, unit) {
  if (value === null) return null;
  const step = [1e3, 1e6, 1e9, 1e12].filter(size => value >= size * 0.99995).length;
  return `${Number((value / 1000 ** step).toPrecision(4))} ${['', 'k', 'M', 'G', 'T'][step]}${unit}`;
}

const reading = (value, unit) => value === null ? null : `${Math.round(value)}${unit}`;
const count = value => value.toLocaleString();
const counted = (number, thing) => `${number} ${thing}${number === 1 ? '' : 's'}`;
const capitalized = text => text.charAt(0).toUpperCase() + text.slice(1);
const distinct = items => [...new Set(items)];

// With two decimals, and more for a small amount.
function amount(value) {
  if (value === null) return null;
  const digits = value && Math.abs(value) < 0.1 ? {maximumSignificantDigits: 2} :
                                                  {minimumFractionDigits: 2, maximumFractionDigits: 2};
  return value.toLocaleString([], digits);
}

function revenue({revenue_per_day: inCurrency, revenue_btc_per_day: inBtc}) {
  return amount(inCurrency) ?? (inBtc === null ? null : `${inBtc.toFixed(8)} BTC`);
}

// Such as "Cards 0–3, 7".
function cardsText(numbers) {
  const sorted = distinct(numbers).sort((one, other) => one - other), runs = [];
  for (const number of sorted)
    runs.at(-1)?.at(-1) === number - 1 ? runs.at(-1).push(number) : runs.push([number]);
  const parts = runs.flatMap(run => run.length > 2 ? `${run[0]}–${run.at(-1)}` : run);
  return `${sorted.length === 1 ? 'Card' : 'Cards'} ${parts.join(', ')}`;
}

function duration(seconds) {
  if (seconds < 59.5) return `${Math.max(1, Math.round(seconds))} s`;
  const minutes = Math.round(seconds / 60), hours = Math.floor(minutes / 60);
  const [large, small] = hours >= 24 ? [`${Math.floor(hours / 24)} d`, `${hours % 24} h`] :
                                       [`${hours} h`, `${minutes % 60} min`];
  return [large, small].filter(part => !part.startsWith('0')).join(' ');
}

const dateOf = time => new Date(time * 1000);

// A format is slow to make, so each is made once.
function timeFormat(options) {
  const format = new Intl.DateTimeFormat([], options);
  return time => format.format(dateOf(time));
}
const clock = timeFormat({timeStyle: 'short'});
const weekday = timeFormat({weekday: 'short'});
const shortDate = timeFormat({weekday: 'short', day: 'numeric', month: 'short'});
const longDate = timeFormat({dateStyle: 'full'});
const isSameDay = (one, other) => dateOf(one).toDateString() === dateOf(other).toDateString();

// With its date, unless it is on the day of `known`.
const moment = (time, known) => isSameDay(time, known) ? clock(time) : `${shortDate(time)}, ${clock(time)}`;

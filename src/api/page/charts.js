// Charts of a record from /history. Places are in percent, so they fit any width with no measuring.

const IDLE_TIMES_SHOWN = 4;
const IDLE_CAUSES = {
  off: 'Rig off',
  no_pool: 'No pool',
  down: 'Down',
  hot: 'Too hot',
  owner: 'Paused',
  schedule: 'Paused by the schedule',
  cap: 'Paused by the power cap',
  loss: 'Resting at a loss',
  tuning: 'Tuning',
};
const causeText = ({cause}) => IDLE_CAUSES[cause] ?? cause;

// Pauses first, so that outages are drawn over them.
const idleTimes = record =>
    [...record.pauses.map(pause => ({...pause, kind: 'pause'})),
     ...record.outages.map(outage => ({...outage, kind: 'outage'})),
];

// Three or four round values that enclose the two.
function roundTicks(least, most) {
  const rough = (most - least || 3) / 3, magnitude = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].find(factor => factor * magnitude >= rough) * magnitude;
  const first = Math.floor(least / step), last = Math.max(Math.ceil(most / step), first + 1);
  return Array.from({length: last - first + 1}, (_, i) => (first + i) * step);
}

// Every sixth hour of a day, or the midnights of a week, by the viewer's clock.
function timeTicks(start, end) {
  const hours = end - start > DAY_S ? 24 : 6, ticks = [];
  for (let time = Math.ceil(start / 900) * 900; time <= end; time += 900) {
    const date = dateOf(time);
    if (date.getMinutes() === 0 && date.getHours() % hours === 0) ticks.push(time);
  }
  return ticks;
}

// The line breaks where steps are missing. "h0" makes a dot of a point that stands alone.
function lineThrough(points, step, x, y) {
  const moves = points.map(([time, value], i) => {
    const place = `${x(time).toFixed(2)} ${y(value).toFixed(1)}`;
    return i > 0 && time - points[i - 1][0] === step ? `L${place}` : `M${place}h0`;
  });
  return svg('svg', {viewBox: '0 0 100 100', preserveAspectRatio: 'none'}, svg('path', {d: moves.join('')}));
}

// A bar under an outage shows it however short it is.
function idleMarks(record, x) {
  return idleTimes(record).map(
      ({kind, start, end}) =>
          [svg('rect', {class: kind, x: `${x(start)}%`, width: `${x(end) - x(start)}%`, height: '100%'}),
           kind === 'outage' &&
               svg('line', {class: kind, x1: `${x(start)}%`, x2: `${x(end)}%`, y1: '100%', y2: '100%'}),
  ]);
}

function chart(series, record, isCard, pointedAt) {
  const {quantity, algo, points} = series, start = record.time - record.span_s;
  const text = value => quantity === 'temp' ? reading(value, ' °C') : scaled(value, series.unit);
  const title = {
    rate: `Rate, ${algo}`,
    temp: isCard ? 'Temperature' : 'Hottest card',
    power: 'Power'
  }[quantity];

  const values = points.map(([, value]) => value), margin = quantity === 'temp' ? 2 : 0;
  const ticks = roundTicks(margin ? Math.min(...values) - margin : 0, Math.max(...values) + margin);
  const x = time => Math.min(100, Math.max(0, 100 * (time - start) / record.span_s));
  const y = value => 100 - 100 * (value - ticks[0]) / (ticks.at(-1) - ticks[0]);
  const valueAxis = ticks.map(
      tick =>
          [svg('line', {x2: '100%', y1: `${y(tick)}%`, y2: `${y(tick)}%`}),
           svg('text', {x: -6, y: `${y(tick)}%`, dy: 4, 'text-anchor': 'end'}, text(tick)),
  ]);
  // A day's name stands after its midnight.
  const [name, anchor] = record.span_s > DAY_S ? [weekday, 'start'] : [clock, 'middle'];
  const timeAxis =
      timeTicks(start, record.time)
          .map(
              time =>
                  [svg('line', {x1: `${x(time)}%`, x2: `${x(time)}%`, y2: '100%'}),
                   x(time) < 91 &&
                       svg('text', {x: `${x(time)}%`, y: '100%', dy: 17, 'text-anchor': anchor}, name(time)),
  ]);

  const at = pointedAt ?? points.at(-1)[0];
  const point = points.findLast(([time]) => time <= at && at < time + 2 * record.step_s);
  const idle = pointedAt && idleTimes(record).findLast(({start, end}) => start <= at && at <= end);
  const readout = [idle && causeText(idle), point ? text(point[1]) : !idle && 'Nothing recorded'];
  const when = (record.span_s > DAY_S ? `${weekday(at)} ` : '') + clock(point?.[0] ?? at);
  return html(
      'figure', {'data-key': `${quantity} ${algo}`},
      html(
          'figcaption', {}, html('b', {class: 'line'}, title),
          html('small', {class: 'line'}, `${readout.filter(Boolean).join(', ')} · ${when}`)),
      svg('svg', {
        class: quantity,
        role: 'img',
        'aria-label': title,
        'data-start': start,
        'data-span': record.span_s
      },
          svg('g', {}, valueAxis, timeAxis), svg('g', {}, idleMarks(record, x)),
          lineThrough(points, record.step_s, x, y),
          point && svg('circle', {r: 3, cx: `${x(point[0])}%`, cy: `${y(point[1])}%`})));
}

function charts(record, isCard, pointedAt) {
  const of = quantity => record.series.filter(series => series.quantity === quantity);
  // An algorithm that was only waited for gets no chart, if another was mined.
  const mined = of('rate').filter(series => series.points.some(([, value]) => value > 0));
  const all = [...mined.length ? mined : of('rate'), ...of('temp'), ...of('power')];
  return all.length ? all.map(series => chart(series, record, isCard, pointedAt)) :
                      'Nothing is recorded yet.';
}

// The marks in words, the newest first.
function idleList(record) {
  const lines = idleTimes(record).sort((one, other) => other.start - one.start).map(idle => {
    const {kind, start, end} = idle, length = duration(end - start);
    const from = isSameDay(start, record.time) ? clock(start) :
        record.time - start < 6 * DAY_S        ? `${weekday(start)} ${clock(start)}` :
                                                 moment(start, record.time);
    const text = record.time - end < 15 && idle.cause !== 'off' ? `since ${from} (${length})` :
                                                                  `for ${length} from ${from}`;
    return html('li', {class: kind, 'data-key': `${idle.cause} ${start}`}, `${causeText(idle)} ${text}`);
  });
  const older = lines.splice(IDLE_TIMES_SHOWN);
  return lines.length > 0 &&
      html('div', {id: 'idle'}, html('ul', {}, lines),
           older.length > 0 &&
               html(
                   'details', {'data-key': 'idle'}, html('summary', {}, `${older.length} earlier`),
                   html('ul', {}, older)));
}

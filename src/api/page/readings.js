// All the figures: of the chosen card or the rig, and in tables of the cards and the pools.

const modelOf = card => card.name.replace(/^(NVIDIA |GeForce |AMD |Intel\(R\) )+/, '');
const stateOf = ({state}) => html('b', {class: levelOf(state)}, state);

const MONEY_COLUMNS = {
  'revenue a day': ({money}) => revenue(money),
  'cost a day': ({money}) => amount(money.cost_per_day),
  'profit a day': ({money}) => amount(money.profit_per_day),
};
const SHARE_COLUMNS = {
  'accepted': ({accepted}) => count(accepted),
  'rejected': ({rejected}) => count(rejected),
};
const energyOf = ({energy_kwh}) => energy_kwh === null ? null : `${energy_kwh.toFixed(2)} kWh`;

const CARD_COLUMNS = {
  'state': stateOf,
  'rate': card => [scaled(card.rate, card.unit), html('small', {}, card.algo)],
  'temp': card => card.temp_c === null && card.memory_temp_c === null ?
      null :
      [
        reading(card.temp_c, ' °C'),
        card.memory_temp_c !== null && html('small', {}, `memory ${reading(card.memory_temp_c, ' °C')}`),
      ],
  'fan': card => reading(card.fan_percent, '%') ?? reading(card.fan_rpm, ' rpm'),
  'power': card => reading(card.watts, ' W'),
  'efficiency': card => scaled(card.efficiency, card.unit.replace('/s', '/J')),
  'core clock': card => reading(card.core_clock_mhz, ' MHz'),
  'memory clock': card => reading(card.memory_clock_mhz, ' MHz'),
  ...SHARE_COLUMNS,
  'wrong': card => count(card.wrong),
  ...MONEY_COLUMNS,
};

const CARD_FACTS = {
  ...CARD_COLUMNS,
  'energy': energyOf,
  'power limit': card => reading(card.power_limit_w, ' W'),
  'restarts': card => count(card.restarts),
  'pool': card => card.pool || null,
};

const RIG_FACTS = {
  ...MONEY_COLUMNS,
  'energy': energyOf,
  'price of a kWh': status => amount(status.power.price_per_kwh),
  ...SHARE_COLUMNS,
  'wrong': status => count(status.wrong),
};

// A column that is unknown in every row is left out.
function showTable(id, rows, allColumns) {
  const columns = Object.entries(allColumns).filter(([, content]) => rows.some(row => content(row) !== null));
  const cells = row => columns.map(
      ([heading, content]) =>
          html('td', {'data-key': heading, 'data-heading': heading}, content(row) ?? '–'));
  show(
      id, html('thead', {}, html('tr', {}, columns.map(([heading]) => html('th', {}, heading)))),
      html('tbody', {}, rows.map(row => html('tr', {'data-key': row.index ?? row.name}, cells(row)))));
}

function showTables(status) {
  showTable('cards', status.devices, {
    'card': card => [`${card.index} · ${modelOf(card)}`, html('small', {}, card.pci)],
    ...CARD_COLUMNS,
  });
  const trouble = pool => ['down', 'stopped'].includes(pool.state) ? pool.last_error : '';
  const about = pool => [pool.url, pool.algo, pool.coin].filter(Boolean).join(' · ');
  showTable('pools', status.pools, {
    'pool': pool => [pool.name, html('small', {}, about(pool)), html('small', {}, trouble(pool))],
    'state': stateOf,
    'rate': pool => scaled(pool.rate, pool.unit),
    'credited': pool => scaled(pool.credited_rate, pool.unit),
    'difficulty': pool => `${Number(pool.difficulty.toPrecision(3))}`,
    ...SHARE_COLUMNS,
  });
}

// With no card it shows the rig. The record is null until it has come.
function showChosen(status, card, range, record, pointedAt) {
  const rangeButton = (name, label) =>
      html('button', {'data-range': name, 'aria-pressed': range === name}, label);
  const title = card ?
      [`Card ${card.index}`, html('small', {}, [modelOf(card), card.pci].filter(Boolean).join(' · '))] :
      ['The whole rig', html('small', {}, 'Choose a card to see its own')];
  const figures =
      Object.entries(card ? CARD_FACTS : RIG_FACTS).map(([term, value]) => [term, value(card ?? status)]);
  show(
      'chosen',
      html(
          'div', {class: 'bar'}, html('h2', {}, title),
          card && html('button', {'data-key': 'rig', 'data-card': ''}, '← Rig'), rangeButton('day', 'Day'),
          rangeButton('week', 'Week')),
      html('div', {id: 'charts'}, record ? charts(record, Boolean(card), pointedAt) : 'Loading…'),
      record && idleList(record), facts('facts', figures),
      card?.choice &&
          html('p', {id: 'choice'}, html('small', {}, 'last choice by price'), capitalized(card.choice)));
}

// Runs Iron Fish's own pool on loopback, in front of a stand-in node whose blocks are too hard to find.
// Usage: node pool.js PORT DIFFICULTY. It prints a JSON line with an address that it takes, then one for each
// share that it judges and each ban. Standard input takes "block", and "lose node", which lasts until a
// block.
const crypto = require('crypto');
const readline = require('readline');
const {generateKey} = require('@ironfish/rust-nodejs');

const sdk = (path) => `@ironfish/sdk/build/src/${path}`;

// Its books of payouts need SQLite, which only an install script would fetch.
require.cache[require.resolve(sdk('mining/poolShares'))] = {
  loaded: true,
  exports: {}
};

const {Event} = require(sdk('event'));
const {Config} = require(sdk('fileStores/config'));
const {MiningPool} = require(sdk('mining/pool'));
const {StratumTcpAdapter} = require(sdk('mining/stratum/adapters'));
const {MAINNET} = require(sdk('networks'));

const [port, difficulty] = process.argv.slice(2);
const report = (record) => console.log(JSON.stringify(record));
const randomHash = () => crypto.randomBytes(32).toString('hex');

let sequence = 2000000;

function template() {
  const target = '1'.padStart(24, '0').padEnd(64, '0');
  return {
    header: {
      sequence: sequence++,
      previousBlockHash: randomHash(),
      noteCommitment: randomHash(),
      transactionCommitment: randomHash(),
      target,
      randomness: '0'.repeat(16),
      timestamp: Date.now(),
      graffiti: '0'.repeat(64),
    },
    transactions: [],
    previousBlockInfo: {target, timestamp: Date.now()},
  };
}

async function* templates() {
  yield template();
  for await (const line of readline.createInterface({input: process.stdin})) {
    if (line === 'block') {
      yield template();
    } else {
      pool.stratum.waitForWork();
    }
  }
  process.exit(0);
}

const node = {
  onClose: new Event(),
  tryConnect: async () => true,
  chain: {
    getNetworkInfo: async () => ({content: {networkId: MAINNET.id}}),
    getConsensusParameters: async () => ({content: MAINNET.consensus}),
  },
  miner: {blockTemplateStream: () => ({contentStream: templates})},
};

const settings = Config.GetDefaults({resolve: String, join: String}, '');
const logger = {
  debug() {},
  info() {},
  warn: console.error,
  error: console.error
};
const shares = {
  start() {},
  submitShare() {}
};
const pool = new MiningPool({rpc: node, config: {get: (key) => settings[key]}, logger, shares});
pool.eventLoop = () => {};  // it pays the miners
// Its setting goes no lower than 131,072, which is out of a processor's reach.
pool.target = Buffer.from((2n ** 256n / BigInt(difficulty)).toString(16).padStart(64, '0'), 'hex');

const judge = pool.submitWork.bind(pool);
pool.submitWork = async (client, job, ...rest) => {
  const verdict = await judge(client, job, ...rest);
  report({job, error: verdict.error, name: client.subscription.name});
  return verdict;
};
pool.stratum.peers.onBanned.on(() => report({banned: true}));

pool.stratum.mount(new StratumTcpAdapter({logger, host: '127.0.0.1', port: Number(port)}));
pool.start().then(() => report({address: generateKey().publicAddress}));

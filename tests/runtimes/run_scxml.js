// Runs charts on SCION with a simulated clock. Reads a JSON list of cases, each with a source and a script of events and
// waits, and writes for each its steps: an event from outside or a timer's, its time and the states then active.
'use strict';
const fs = require('fs');
const { promisify } = require('util');
const scion = require('@scion-scxml/scxml');

async function run({ source, script }) {
  const model = await promisify(scion.documentStringToModel)('chart.scxml', source);
  const prepared = await promisify(model.prepare.bind(model))();
  const real = { setTimeout, clearTimeout };
  const pending = new Set();
  let now = 0;
  global.setTimeout = (strike, delay) => [...pending.add({ strike, due: now + delay })].at(-1);
  global.clearTimeout = (timer) => pending.delete(timer);

  const chart = new scion.core.Statechart(prepared);
  chart.start();
  const steps = [];
  let taken;
  chart.on('onBigStepBegin', (event) => (taken = event.name));
  const record = (prefix) => steps.push({ event: prefix + taken, active: chart.getConfiguration(), time: now });
  for (const item of script) {
    if (typeof item === 'string') {
      chart.gen({ name: item });
      record('');
      continue;
    }
    // The clock jumps, so the timers that are due strike late, and in their order.
    now += item;
    for (const timer of [...pending].sort((a, b) => a.due - b.due)) {
      if (timer.due > now || !pending.delete(timer)) continue;
      timer.strike();
      record('timer.');
    }
  }
  Object.assign(global, real);
  return steps;
}

(async () => {
  const results = [];
  for (const each of JSON.parse(fs.readFileSync(0, 'utf8'))) results.push(await run(each));
  process.stdout.write(JSON.stringify(results));
})();

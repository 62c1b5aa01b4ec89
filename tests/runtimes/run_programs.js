// Runs the modules of random_program.py on the real XState. Reads a JSON list of them on standard input, and writes for
// each of their runs what the machine `M` went through: each event that it was given, with its state and context then.
// Where code throws, the step has an `error`. Version 4 goes on from there, as it does for a caller that catches that.
'use strict';
const fs = require('fs');

const versions = { 4: require('xstate4'), 5: require('xstate') };
console.warn = console.error = () => {};
process.on('uncaughtException', () => {}); // XState reports an actor's error by throwing it from a timer.

let steps;
let hasEnded;
// JSON has no way to write these.
const special = (_, value) =>
  value === undefined || (typeof value === 'number' && !Number.isFinite(value)) ? { special: String(value) } : value;
const record = (step) => hasEnded || steps.push(JSON.parse(JSON.stringify(step, special)));

// Has a method record what it gives or throws, wherever it is the outermost call for `M`.
function watch(owner, name, eventOf, recordsResult) {
  const method = owner[name];
  owner[name] = function (...given) {
    if (this.id !== 'M' || this.isWatched) return method.apply(this, given);
    this.isWatched = true;
    try {
      const result = method.apply(this, given);
      if (recordsResult && result.status === 'error') throw result.error;
      if (recordsResult) record({ event: eventOf(...given), state: result.value, context: result.context });
      return result;
    } catch (error) {
      const before = eventOf(...given) ? given[0] : {};
      record({ event: eventOf(...given), state: before.value, context: before.context, error: error.message });
      hasEnded ||= recordsResult || !before.value;
      throw error;
    } finally {
      this.isWatched = false;
    }
  };
}

watch(versions[5].StateMachine.prototype, 'getInitialSnapshot', () => null, true);
watch(versions[5].StateMachine.prototype, 'transition', (_, event) => event, true);
watch(versions[4].StateNode.prototype, 'getInitialState', () => null, false);
watch(versions[4].StateNode.prototype, 'transition', (_, event) => event.data, false);
const { start } = versions[5].Actor.prototype;
versions[5].Actor.prototype.start = function () {
  start.call(this);
  // The first state's actions run only now, so one that throws leaves a machine that never started.
  if (this.logic.id === 'M' && this.getSnapshot().status === 'error' && steps.length === 1 && !hasEnded) {
    steps = [];
    record({ event: null, state: undefined, error: 'at the start' });
    hasEnded = true;
  }
  return this;
};
const { update } = versions[4].Interpreter.prototype;
versions[4].Interpreter.prototype.update = function (state, event) {
  if (this.machine.id !== 'M') return update.call(this, state, event);
  const step = { event: event.data, state: state.value, context: state.context };
  try {
    update.call(this, state, event);
  } catch (error) {
    step.error = error.message; // Of an action that runs after the step, which stands.
    throw error;
  } finally {
    record(step);
  }
};

// The package that the modules import. It neither throws nor changes what it is given.
function outside(seed) {
  const pick = (...values) => values[(seed = (seed * 75 + 74) % 65537) % values.length];
  return {
    number: () => pick(0, 1, 2, -3, 0.5),
    flag: () => pick(true, false),
    text: () => pick('', 'a', 'z'),
    list: () => pick([], [1], [2, 1]),
    log() {},
    same: (value) => value,
    wrapped: (inner) => (value) => inner(value),
  };
}

function run({ version, body }, { input, events }, seed) {
  steps = [];
  hasEnded = false;
  const xstate = versions[version];
  const main = new Function('xstate', 'outside', `
    const { createMachine, assign, sendParent, enqueueActions, not } = xstate;
    ${body.replace('export ', '')}
    return main;`)(xstate, outside(seed));
  try {
    const top = version === 5 ? xstate.createActor(main, { input }) : xstate.interpret(main);
    top.start();
    const childrenOf = (actor) => Object.values(actor.getSnapshot().children ?? {}).filter(Boolean);
    const subject = main.id === 'M' ? top : childrenOf(top)[0];
    events.forEach((event, position) => {
      const [kid] = childrenOf(subject);
      const isForKid = kid && (event.type === 'END' || (event.type === 'SET' && position % 2));
      try {
        if (!hasEnded) (isForKid ? kid : subject).send(event);
      } catch {
        // It has been recorded.
      }
    });
  } catch {
    // It has been recorded if it came from the start of `M`.
  }
  return steps;
}

const programs = JSON.parse(fs.readFileSync(0, 'utf8'));
try {
  const all = programs.map((program) => program.runs.map((each, index) => run(program, each, program.seed + index)));
  process.stdout.write(JSON.stringify(all));
} catch (error) {
  process.stderr.write(error.stack);
  process.exitCode = 1;
}

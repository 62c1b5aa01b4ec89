// Shows the report's data. Names from a spec only ever become text nodes.
const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId('data').textContent);
const pane = new DiagramPane(byId('diagram'));

/** What did not pass stands first. */
const RANKS = {error: 0, fail: 1, open: 2, pass: 3};
const queries = report.specs
  .flatMap((spec) => spec.queries.map((query) => Object.assign(query, {spec})))
  .sort((a, b) => RANKS[a.mark] - RANKS[b.mark]);

/** A longer trace is listed a page at a time, with a row that leads to the next. */
const STEPS_PER_PAGE = 2000;

let query = null;
let position = 0;
let wantsSequence = false;
let listed = {query: null, first: 0};

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function makeRow(onClick, ...children) {
  const button = make('button', 'row', ...children);
  button.addEventListener('click', onClick);
  return button;
}

function makeMark({mark}) {
  return make('span', `mark ${mark}`, mark.toUpperCase());
}

function setCurrent(list, row) {
  list.querySelector('[aria-current]')?.removeAttribute('aria-current');
  row.setAttribute('aria-current', 'true');
  row.scrollIntoView({block: 'nearest'});
}

function matchingQueries() {
  const words = byId('filter').value.toLowerCase().split(/\s+/);
  return queries.filter(({mark, name, verdict, spec}) => {
    const text = `${mark} ${name} ${verdict} ${spec.title}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

function listQueries() {
  const rows = [];
  let last = null;
  for (const each of matchingQueries()) {
    if (each.spec !== last) rows.push(make('h3', '', each.spec.title));
    last = each.spec;
    rows.push(each.row);
  }
  byId('queries').replaceChildren(...(rows.length > 0 ? rows : [make('h3', '', 'No query matches.')]));
}

function showDiagram() {
  const {trace, spec, sequence} = query;
  const isSequence = wantsSequence && Boolean(sequence);
  byId('views').hidden = !sequence;
  byId('zooming').hidden = !spec.machines;
  byId('show-machines').setAttribute('aria-pressed', !isSequence);
  byId('show-sequence').setAttribute('aria-pressed', isSequence);
  pane.show(isSequence ? sequence : spec.machines ?? []);
  if (!trace) {
    pane.light([], []);
  } else if (isSequence) {
    pane.light([`step${position}`], [], position === trace.states.length);
  } else {
    const states = trace.active[Math.min(position, trace.active.length - 1)].map((state) => `s${state}`);
    pane.light(states, trace.steps[position - 1]?.transitions ?? [], position === trace.states.length);
  }
}

/** The nodes that show a value. Of an array, only the elements that differ from `before` are marked. */
function makeValue(value, before) {
  if (!Array.isArray(value)) return [value === before ? value : make('mark', '', value)];
  return ['[', ...value.flatMap((item, i) => [i > 0 ? ', ' : '', ...makeValue(item, before?.[i])]), ']'];
}

/** The same for a machine, whose active leaves are a set. */
function makeLeaves(value, before) {
  const stayed = (leaf) => [before].flat().includes(leaf);
  return [value].flat().flatMap((leaf, i) => [i > 0 ? ', ' : '', stayed(leaf) ? leaf : make('mark', '', leaf)]);
}

function showValues() {
  const {columns, states} = query.trace;
  const before = states[Math.max(position - 1, 0)];
  const now = states[position] ?? before;  // A step that faults leads to no state.
  byId('values').replaceChildren(...columns.map(({name, isMachine}, i) => {
    const cell = make('td', '', ...(isMachine ? makeLeaves : makeValue)(now[i], before[i]));
    if (!Array.isArray(before[i]) && before[i] !== now[i]) cell.append(make('del', '', before[i]));
    return make('tr', '', make('th', '', name), cell);
  }));
}

/** The distinct texts that `describe` gives for the transitions of a step. */
function describeTaken(step, describe) {
  return [...new Set((step?.transitions ?? []).map((each) => describe(query.spec.taken[each])))];
}

/** When the step happens. Undefined if the trace has no times, or if the step faults. */
function timeOf(number) {
  const {columns, states} = query.trace;
  return states[number]?.[columns.findIndex(({isTime}) => isTime)];
}

function makeStep(number) {
  const {steps, states, loop} = query.trace;
  const step = steps[number - 1];
  const row = makeRow(() => showStep(number), make('b', '', number), step?.event ?? '(start)');
  if (step?.outputs) row.append(` / ${step.outputs}`);
  if (step?.assumptions) row.append(' *');
  if (number === states.length) row.append(' ', makeMark({mark: 'fault'}));
  if (timeOf(number)) row.prepend(make('time', '', timeOf(number)));
  const notes = step ? [describeTaken(step, ({machine}) => machine).join(', '), ...step.messages] : [];
  row.append(...notes.map((note) => make('small', '', note)));
  row.id = `step-${number}`;
  return make('li', loop !== null && number > loop ? 'loop' : '', row);
}

function listSteps() {
  const first = position - position % STEPS_PER_PAGE;
  if (listed.query !== query || listed.first !== first) {
    const total = query.trace.steps.length + 1;
    const end = Math.min(first + STEPS_PER_PAGE, total);
    const rows = Array.from({length: end - first}, (_, i) => makeStep(first + i));
    if (first > 0) rows.unshift(make('li', '', makeRow(() => showStep(first - 1), `… ${first} earlier`)));
    if (end < total) rows.push(make('li', '', makeRow(() => showStep(end), `… ${total - end} more`)));
    byId('steps').replaceChildren(...rows);
    listed = {query, first};
  }
}

function address() {
  const place = new URLSearchParams({spec: query.spec.title, query: query.name});
  if (query.trace) place.set('step', position);
  if (wantsSequence) place.set('view', 'sequence');
  return `#${place}`;
}

function showTrace() {
  const {steps, loop, ending} = query.trace;
  const step = steps[position - 1];
  byId('position').textContent = `Step ${position} of ${steps.length}${timeOf(position) ? `, at time ${timeOf(position)}` : ''}`;
  // A button that is disabled outright would lose the focus.
  byId('back').setAttribute('aria-disabled', position === 0);
  byId('forward').setAttribute('aria-disabled', position === steps.length && loop === null);
  byId('source').textContent = describeTaken(step, ({place, line}) => `${place}  ${line}`).join('\n');
  byId('remarks').textContent = (step?.assumptions ?? '') + (position >= (loop ?? steps.length) ? ending : '');
  showValues();
  listSteps();
  setCurrent(byId('steps'), byId(`step-${position}`));
}

function showStep(number) {
  position = Math.max(0, Math.min(number, query.trace?.steps.length ?? 0));
  if (query.trace) showTrace();
  showDiagram();
  history.replaceState(null, '', address());
}

/** A counterexample opens where it goes wrong: at its last step, or where its loop starts. */
function openingStep({mark, trace}) {
  if (!trace || mark === 'pass') return 0;
  return trace.loop === null ? trace.steps.length : trace.loop + 1;
}

function showQuery(chosen, step = openingStep(chosen)) {
  query = chosen;
  setCurrent(byId('queries'), query.row);
  byId('title').replaceChildren(makeMark(query), query.name);
  byId('verdict').textContent = `${query.spec.title}: ${query.verdict}`;
  byId('formula').textContent = query.formula ? `${query.place}  ${query.kind} { ${query.formula} }` : '';
  byId('failure').textContent = query.trace?.failure ?? '';
  byId('details').textContent = query.details ?? '';
  byId('trace').hidden = byId('stepping').hidden = !query.trace;
  showStep(step);
}

/** Each query that is chosen is an entry of the history, and its steps are not. */
function choose(chosen) {
  if (!chosen || chosen === query) return;
  history.pushState(null, '', location.hash);
  showQuery(chosen);
}

function showAddress() {
  const place = new URLSearchParams(location.hash.slice(1));
  wantsSequence = place.get('view') === 'sequence';
  const named = queries.find(({name, spec}) => name === place.get('query') && spec.title === place.get('spec'));
  if (named) {
    showQuery(named, place.has('step') ? Number.parseInt(place.get('step')) || 0 : undefined);
  } else if (queries.length > 0) {
    showQuery(queries.find(({mark, trace}) => mark !== 'pass' || trace) ?? queries[0]);
  }
}

function stepForward() {
  const {steps, loop} = query.trace;
  showStep(position === steps.length && loop !== null ? loop + 1 : position + 1);
}

function showView(sequence) {
  wantsSequence = sequence;
  showStep(position);
}

function moveQuery(by) {
  const matching = matchingQueries();
  choose(matching[matching.indexOf(query) + by] ?? (matching.includes(query) ? null : matching[0]));
  query.row.focus();
}

function moveStep(move) {
  if (!query?.trace) return;
  move();
  byId(`step-${position}`).focus();
}

const keys = {
  ArrowUp: () => moveQuery(-1),
  ArrowDown: () => moveQuery(1),
  ArrowLeft: () => moveStep(() => showStep(position - 1)),
  ArrowRight: () => moveStep(stepForward),
  Home: () => moveStep(() => showStep(0)),
  End: () => moveStep(() => showStep(query.trace.steps.length)),
  '/': () => byId('filter').focus(),
  '+': () => pane.zoom(1.25),
  '-': () => pane.zoom(0.8),
  0: () => pane.zoom(null),
  s: () => showView(!wantsSequence),
};
const clicks = {
  back: () => showStep(position - 1),
  forward: stepForward,
  'show-machines': () => showView(false),
  'show-sequence': () => showView(true),
  'zoom-in': keys['+'],
  'zoom-out': keys['-'],
  'zoom-fit': keys[0],
};

document.addEventListener('keydown', (event) => {
  if (!query || !Object.hasOwn(keys, event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.target === byId('filter') && event.key !== 'ArrowDown') return;
  event.preventDefault();
  keys[event.key]();
});
for (const [id, onClick] of Object.entries(clicks)) byId(id).addEventListener('click', onClick);
byId('filter').addEventListener('input', listQueries);
window.addEventListener('popstate', showAddress);

const unread = queries.filter(({mark}) => mark === 'error').length;
byId('summary').textContent = report.summary.trim() + (unread > 0 ? `; ${unread} of the specs could not be checked` : '');
document.title = `fsmcheck: ${byId('summary').textContent}`;
for (const each of queries) {
  each.row = makeRow(() => choose(each), makeMark(each), each.name, make('small', '', each.verdict));
}
listQueries();
showAddress();

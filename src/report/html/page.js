// Shows the report's data. Names from a spec only ever become text nodes.
const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId('data').textContent);
const queries = report.specs.flatMap((spec) => spec.queries.map((query) => Object.assign(query, {spec})));

/** A long trace lists only a page of steps. */
const STEPS_PER_PAGE = 200;

let query = null;
let position = 0;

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

function listQueries() {
  const unread = queries.filter(({mark}) => mark === 'error').length;
  const summary = report.summary.trim() + (unread > 0 ? `; ${unread} of the specs could not be checked` : '');
  byId('summary').textContent = summary;
  document.title = `fsmcheck: ${summary}`;
  for (const spec of report.specs) {
    byId('queries').append(make('h3', '', spec.title));
    for (const each of spec.queries) {
      each.row = makeRow(() => showQuery(each), makeMark(each), each.name, make('small', '', each.verdict));
      byId('queries').append(each.row);
    }
  }
}

function showDiagram({svg, whyNoSvg}) {
  if (!svg) {
    byId('diagram').replaceChildren(whyNoSvg ? `No diagram: ${whyNoSvg}.` : '');
    return;
  }
  const picture = new DOMParser().parseFromString(svg, 'image/svg+xml').documentElement;
  for (const title of picture.querySelectorAll('title')) title.remove();
  byId('diagram').replaceChildren(picture);
}

/** Lights the active states, and the arrows of the step that led to them. */
function lightDiagram() {
  for (const part of byId('diagram').querySelectorAll('.lit')) part.classList.remove('lit');
  const {trace, spec} = query;
  if (!trace) return;
  const taken = new Set(trace.steps[position - 1]?.transitions);
  const ids = trace.active[Math.min(position, trace.active.length - 1)].map((state) => `s${state}`);
  for (const [index, transitions] of (spec.arrows ?? []).entries()) {
    if (transitions.some((each) => taken.has(each))) ids.push(`a${index}`, `a${index}-in`, `a${index}-label`);
  }
  for (const id of ids) byId(id)?.classList.add('lit');
}

/** The nodes that show a value. Of an array, only the elements that differ from `before` are marked. */
function makeValue(value, before) {
  if (!Array.isArray(value)) return [value === before ? value : make('mark', '', value)];
  return ['[', ...value.flatMap((item, i) => [i > 0 ? ', ' : '', ...makeValue(item, before[i])]), ']'];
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

function makeStep(number) {
  const {steps, states, loop} = query.trace;
  const step = steps[number - 1];
  const row = makeRow(() => showStep(number), make('b', '', number), step?.event ?? '(start)');
  if (step?.outputs) row.append(` / ${step.outputs}`);
  if (step?.assumptions) row.append(' *');
  if (number === states.length) row.append(' ', makeMark({mark: 'fault'}));
  if (step) row.append(make('small', '', [...new Set(step.places)].join(', ')));
  return make('li', loop !== null && number > loop ? 'loop' : '', row);
}

function listSteps() {
  const first = position - position % STEPS_PER_PAGE;
  const length = Math.min(STEPS_PER_PAGE, query.trace.steps.length + 1 - first);
  const list = byId('steps');
  const hadFocus = list.contains(document.activeElement);
  list.replaceChildren(...Array.from({length}, (_, i) => makeStep(first + i)));
  const row = list.children[position - first].firstChild;
  setCurrent(list, row);
  if (hadFocus) row.focus();
}

function showStep(number) {
  const {steps, loop, ending} = query.trace;
  position = Math.max(0, Math.min(number, steps.length));
  byId('position').textContent = `Step ${position} of ${steps.length}`;
  byId('back').disabled = position === 0;
  byId('forward').disabled = position === steps.length && loop === null;
  const nearsEnd = position >= (loop ?? steps.length);
  byId('remarks').textContent = (steps[position - 1]?.assumptions ?? '') + (nearsEnd ? ending : '');
  showValues();
  listSteps();
  lightDiagram();
}

function stepForward() {
  const {steps, loop} = query.trace;
  showStep(position === steps.length && loop !== null ? loop + 1 : position + 1);
}

function showQuery(chosen) {
  if (!chosen) return;
  if (chosen.spec !== query?.spec) showDiagram(chosen.spec);
  query = chosen;
  setCurrent(byId('queries'), query.row);
  byId('title').replaceChildren(makeMark(query), query.name);
  byId('verdict').textContent = `${query.spec.title}: ${query.verdict}`;
  byId('details').textContent = query.details ?? '';
  byId('trace').hidden = !query.trace;
  if (query.trace) {
    showStep(0);
  } else {
    lightDiagram();
  }
}

const keys = {
  ArrowUp: () => showQuery(queries[queries.indexOf(query) - 1]),
  ArrowDown: () => showQuery(queries[queries.indexOf(query) + 1]),
  ArrowLeft: () => query?.trace && showStep(position - 1),
  ArrowRight: () => query?.trace && stepForward(),
  Home: () => query?.trace && showStep(0),
  End: () => query?.trace && showStep(query.trace.steps.length),
};

document.addEventListener('keydown', (event) => {
  if (!Object.hasOwn(keys, event.key) || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  keys[event.key]();
});
byId('back').addEventListener('click', keys.ArrowLeft);
byId('forward').addEventListener('click', keys.ArrowRight);
byId('diagram').addEventListener('click', () => byId('diagram').classList.toggle('full'));

listQueries();
showQuery(queries.find(({mark}) => mark !== 'pass') ?? queries.find(({trace}) => trace) ?? queries[0]);

// The driver.

/**
 * Starts a copy of the machine. The start and each `send` say what must come of them:
 *   takes    the transitions, as `state + event`, with `#2` for that state's second on that event
 *   states   the active leaves afterwards
 *   context  some of the data afterwards
 *   crashes  whether the machine stops with an error instead
 * `given` sets the parts of the first context that come from outside.
 */
function start(first) {
  let step;
  let taken;
  let awaited;
  const stateOf = (name) => name.slice(0, name.indexOf(' + '));
  const isWithin = (inner, outer) => outer === '*' || `${inner}.`.startsWith(`${outer}.`);
  const areRivals = (a, b) => isWithin(stateOf(a), stateOf(b)) || isWithin(stateOf(b), stateOf(a));
  const runtime = connect({
    given: first.given ?? {},
    runsEffects: () => step.crashes,
    isNext: (name) => awaited.find((other) => areRivals(name, other)) === name,
    note(name) {
      taken.push(name);
      if (awaited.includes(name)) awaited.splice(awaited.indexOf(name), 1);
    },
  });

  function take(expected, act) {
    [step, taken, awaited] = [expected, [], [...(expected.takes ?? [])]];
    if (expected.crashes) return expect(act, 'the step').toThrow();
    const { value, context } = act();
    if (!expected.states) return;
    const sorted = (names) => [...new Set(names)].sort();
    expect(sorted(taken), 'the transitions').toEqual(sorted(expected.takes ?? []));
    expect(sorted(leavesOf(value)), 'the states').toEqual(sorted(expected.states));
    expectData(context, expected.context ?? {}, 'context');
  }

  take(first, runtime.start);
  return { send: (event, expected) => take(expected, () => runtime.send(standIn(event))) };
}

function nameOf(node, type, rank) {
  return `${node.path.join('.') || '*'} + ${type || 'always'}${rank ? ` #${rank + 1}` : ''}`;
}

function nodesOf(node) {
  return [node, ...Object.values(node.states).flatMap(nodesOf)];
}

function leavesOf(value, path = []) {
  if (typeof value === 'string') return [[...path, value].join('.')];
  const children = Object.entries(value ?? {});
  if (children.length === 0) return path.length > 0 ? [path.join('.')] : [];
  return children.flatMap(([key, inner]) => leavesOf(inner, [...path, key]));
}

function expectData(actual, expected, path) {
  if (expected !== null && typeof expected === 'object') {
    for (const [key, inner] of Object.entries(expected)) expectData(actual?.[key], inner, `${path}.${key}`);
  } else if (Number.isFinite(expected)) {
    expect(actual, path).toBeCloseTo(expected, 9);
  } else {
    expect(actual, path).toBe(expected);
  }
}

/** Data that fsmcheck knows nothing of, beyond `fields`. Code may read it, call it and loop over it to any depth. */
function standIn(fields) {
  return new Proxy(fields ?? (() => {}), {
    apply: () => standIn(),
    get(target, key) {
      if (fields && key in fields) return target[key];
      if (key === Symbol.toPrimitive) return (hint) => (hint === 'string' ? '' : 0);
      if (key === Symbol.iterator) return () => [].values();
      if (key === 'length') return 0;
      return typeof key === 'symbol' || key === 'then' ? undefined : standIn();
    },
  });
}

/** A copy of `data` that has the fields of `given`, at any depth. */
function overlaid(data, given) {
  const isObject = (value) => value !== null && typeof value === 'object';
  const merged = (key) => (isObject(given[key]) && isObject(data?.[key]) ? overlaid(data[key], given[key]) : given[key]);
  const keys = Object.keys(given);
  return keys.length === 0 ? data : { ...data, ...Object.fromEntries(keys.map((key) => [key, merged(key)])) };
}

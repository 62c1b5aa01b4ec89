/** Runs the machine on XState 5. Its actors idle, its timers never strike, and only actions that assign or raise run. */
function connect({ given, runsEffects, isNext, note }) {
  const idle = xstate.fromCallback(() => {});
  const always = (value) => new Proxy({}, { get: () => value });
  const withIdleSpawn = (args) => ({ ...args, spawn: (_, options) => args.spawn(idle, { id: options?.id }) });
  const valueOf = (value, ...args) => (typeof value === 'function' ? value(...args) : value);
  const mapValues = (object, map) => Object.fromEntries(Object.entries(object).map(([key, each]) => [key, map(each)]));

  function stub(action) {
    if (typeof action !== 'function' || action.type === 'xstate.raise') return action;
    if (action.type === 'xstate.assign') {
      return xstate.assign((args, params) => {
        const resolved = (value) => valueOf(value, withIdleSpawn(args), params);
        return typeof action.assignment === 'function' ? resolved(action.assignment) : mapValues(action.assignment, resolved);
      });
    }
    return xstate.enqueueActions(({ enqueue, ...args }, params) => {
      if (action.type !== 'xstate.enqueueActions') return runsEffects() && enqueue((inner) => action.resolve || action(inner, params));
      const stubbed = Object.assign((each) => enqueue(stub(each)), mapValues(enqueue, () => () => {}));
      Object.assign(stubbed, { raise: enqueue.raise, assign: (each) => stubbed(xstate.assign(each)) });
      action.collect({ ...args, enqueue: stubbed }, params);
    });
  }

  const { config, implementations } = machine;
  const copy = new machine.constructor(
    { ...config, context: (args) => overlaid(valueOf(config.context, withIdleSpawn(args)) ?? {}, given) },
    { ...implementations, actions: mapValues(implementations.actions, stub), actors: always(idle), delays: always(1) },
  );
  for (const node of nodesOf(copy.root)) {
    node.entry = node.entry.map(stub);
    node.exit = node.exit.map(stub);
    if (node.type === 'compound') node.initial.actions = node.initial.actions.map(stub);
    for (const invoke of node.invoke) Object.assign(invoke, { src: idle, input: undefined, onSnapshot: undefined });
    for (const [type, transitions] of [...node.transitions, ['', node.always ?? []]]) {
      transitions.forEach((transition, rank) => {
        const name = nameOf(node, type, rank);
        if (stubbedGuards.includes(name)) transition.guard = () => isNext(name);
        transition.actions = [xstate.enqueueActions(() => note(name)), ...transition.actions.map(stub)];
      });
    }
  }

  let actor;
  function outcome() {
    const snapshot = actor.getSnapshot();
    if (snapshot.status !== 'error') return snapshot;
    throw snapshot.error instanceof Error ? snapshot.error : new Error('The machine stopped with an error');
  }
  return {
    start() {
      actor = xstate.createActor(copy, { input: standIn(), clock: { setTimeout() {}, clearTimeout() {} } });
      actor.subscribe({ error() {} });
      actor.start();
      return outcome();
    },
    send(event) {
      const sender = /^xstate\.(?:done\.actor|error\.actor|snapshot)\.(.*)/s.exec(event.type)?.[1];
      if (sender) expect(Object.keys(actor.getSnapshot().children), 'the running actors').toContain(sender);
      actor.send(event);
      return outcome();
    },
  };
}

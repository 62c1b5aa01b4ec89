// Guards that only the application can decide: on an event, on an eventless transition and in a parallel region.
import { createMachine } from "xstate";
import { hasStock, isPaid, isTrusted } from "./shop";

export const checkout = createMachine({
  id: "checkout",
  initial: "cart",
  states: {
    cart: { on: { ORDER: [{ guard: () => hasStock(), target: "review" }, { target: "sorry" }] } },
    sorry: { on: { BACK: "cart" } },
    review: { always: { guard: () => isTrusted(), target: "open" }, on: { APPROVE: "open", BACK: "cart" } },
    open: {
      type: "parallel",
      onDone: "cart",
      states: {
        payment: {
          initial: "due",
          states: { due: { on: { POLL: { guard: () => isPaid(), target: "paid" } } }, paid: { type: "final" } },
        },
        parcel: { initial: "packing", states: { packing: { on: { SHIP: "sent" } }, sent: { type: "final" } } },
      },
    },
  },
});

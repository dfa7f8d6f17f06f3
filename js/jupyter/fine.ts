// The state holds a pooled table, because hosts save it. A live notebook shows the fine one.
import type { DataState, Fine, Pushed, State } from "../core/protocol";
import type { Host } from "../host";
import type { Messages } from "./types";

export function withFineTable<S extends State>(host: Host<S>, messages: Messages): Host<S> {
  const listeners: (() => void)[] = [];
  // A table comes just ahead of the state that it belongs to, so the one before is kept too.
  let tables: DataState[] = [];
  let exacts: Fine[] = [];
  let asked = "";

  function take(fine: Fine): void {
    const isOnShow = ({ edition }: Fine | DataState) =>
      edition !== fine.edition && edition === host.read()._data.edition;
    if (fine.data) tables = [fine.data, ...tables.filter(isOnShow)];
    exacts = [fine, ...exacts.filter(isOnShow)];
    for (const listener of listeners) listener();
  }
  messages((message: Partial<Pushed>) => message.fine && take(message.fine));

  return {
    ...host,
    read() {
      const state = host.read();
      const { edition, pooled } = state._data;
      const data = pooled ? tables.find((table) => table.edition === edition) : state._data;
      if (!data && asked !== edition) {
        // As after a reload. Where the kernel has gone, the pooled table is all there is.
        asked = edition;
        host.ask?.("fine", null).then(take, () => {});
      }
      const exact = exacts.find((fine) => fine.edition === edition)?.exact;
      const _exact = exact ?? (pooled ? null : state._exact);
      return data ? { ...state, _data: data, _exact } : state;
    },
    onChange(listener) {
      host.onChange(listener);
      listeners.push(listener);
    },
  };
}

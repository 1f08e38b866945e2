// @ts-check
// Keeps the outbox in IndexedDB, where it outlives the tab and the link.

const TABLE = "entries";

function openDatabase(name) {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(name, 1);
    request.onupgradeneeded = () => request.result.createObjectStore(TABLE, { keyPath: ["epoch", "sequence"] });
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

export class OutboxStore {
  /** @type {Promise<IDBDatabase> | undefined} */
  #database;
  #name;

  constructor(name = "outbox") {
    this.#name = name;
  }

  all() {
    return this.#transact("readonly", (table) => table.getAll());
  }

  put(entries) {
    return this.#transact("readwrite", (table) => entries.map((entry) => table.put(entry)).at(-1));
  }

  remove(entries) {
    const remove = (table) => entries.map(({ epoch, sequence }) => table.delete([epoch, sequence])).at(-1);
    return this.#transact("readwrite", remove);
  }

  // Losing this to a power cut only has some chunks sent again, so it need not wait for the disk.
  advance(entry) {
    function advance(table) {
      const removal = table.delete(IDBKeyRange.bound([entry.epoch, 0], [entry.epoch, entry.sequence]));
      return entry.isLast ? removal : table.put(entry);
    }
    return this.#transact("readwrite", advance, "relaxed");
  }

  /**
   * @param {IDBTransactionMode} mode
   * @param {(table: IDBObjectStore) => IDBRequest | undefined} work
   * @param {IDBTransactionDurability} durability
   */
  async #transact(mode, work, durability = "strict") {
    try {
      this.#database ??= openDatabase(this.#name);
      const transaction = (await this.#database).transaction(TABLE, mode, { durability });
      const request = work(transaction.objectStore(TABLE));
      // A transaction that has been committed goes through even if the tab then closes.
      transaction.commit();
      return await new Promise((resolve, reject) => {
        transaction.oncomplete = () => resolve(request?.result);
        transaction.onabort = () => reject(transaction.error);
      });
    } catch (error) {
      this.#database = undefined; // A browser may close the database at any time, so it is opened afresh.
      throw error;
    }
  }
}

// An earlier release kept unsent strokes in the tab's own storage, some of them without times.
export async function moveFromTab(hearing, store, outbox) {
  const name = `unsent ${hearing}`;
  const entries = (JSON.parse(sessionStorage.getItem(name)) ?? []).flatMap(({ epoch, first, strokes, times }, order) =>
    strokes.map((keys, index) => {
      const moment = { time: times?.[index] ?? null, local: 0, origin: 0 };
      return { hearing, created: null, epoch, sequence: first + index, order, moment, keys };
    }),
  );
  outbox.take(entries);
  // If the store fails they stay where they were, and this page still sends them.
  await store.put(entries).then(
    () => sessionStorage.removeItem(name),
    () => {},
  );
}

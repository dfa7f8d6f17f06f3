// The case in hand and those that follow. An answer moves on at once, and counts once it is saved.
import type { Card, Desk, Given, PastAnswer, Progress } from "../core/protocol";
import { type Ask, NoKernel } from "../host";

export type Answer = PastAnswer["answer"];

const GONE = "The kernel has stopped. Run the cell again to go on from the last saved answer.";

/** For this many milliseconds after a case was answered elsewhere, a key is still meant for it. */
const SURPRISE = 1000;

export class Labeller {
  /** Python's last word; undefined until there is a kernel to give it. */
  desk?: Desk;
  /** The answers that Python has not yet saved, in order. */
  readonly waiting: Given[] = [];
  problem = "";
  progress: string[] = [];
  isStopped = false;
  private deafUntil = 0;
  /** The number of answers that Python last told every browser. */
  private heard = 0;
  private readonly cards = new Map<number, Card>();
  private readonly listeners = new Set<() => void>();

  constructor(private readonly ask: Ask) {}

  subscribe(listener: () => void, signal: AbortSignal): void {
    this.listeners.add(listener);
    signal.addEventListener("abort", () => this.listeners.delete(listener));
    listener();
    this.send(null);
  }

  tell(): void {
    for (const listener of this.listeners) listener();
  }

  get card(): Card | undefined {
    const latest = new Map(this.waiting.map(({ row, answer }) => [row, answer]));
    const undone = [...latest.keys()].filter((row) => latest.get(row) === null).reverse();
    const [row] = [...undone, ...(this.desk?.queue ?? []).filter((one) => !latest.has(one))];
    return this.cards.get(row);
  }

  /** The row that Undo would take back. Behind a waiting Undo, only Python knows that. */
  get last(): number | undefined {
    const latest = this.waiting.at(-1);
    if (latest) return latest.answer === null ? undefined : latest.row;
    return this.desk?.last ?? undefined;
  }

  answer(answer: Answer): void {
    if (this.card && performance.now() >= this.deafUntil)
      this.send({ row: this.card.row, answer, corrects: false });
  }

  undo(): void {
    if (this.last !== undefined) this.send({ row: this.last, answer: null, corrects: true });
  }

  hear({ progress, answers }: Progress): void {
    this.progress = progress;
    const isNews = answers !== this.heard && answers !== this.desk?.answers;
    this.heard = answers;
    if (isNews && !this.waiting.length) this.send(null);
    else this.tell();
  }

  stop(): void {
    const { length } = this.waiting;
    this.problem = length ? `Of your last answers, ${length} may not be saved. ${GONE}` : GONE;
    this.isStopped = true;
    this.tell();
  }

  async send(given: Given | null): Promise<void> {
    if (given) this.waiting.push(given);
    this.tell();
    try {
      const desk = await this.ask("desk", { given, held: [...this.cards.keys()] });
      if (given) this.problem = "";
      this.take(desk, given);
    } catch (error) {
      const why = error instanceof NoKernel ? GONE : (error as Error).message;
      this.problem = given ? `That answer was not saved. ${why}` : why;
      if (given) this.send(null);
    }
    if (given) this.waiting.splice(this.waiting.indexOf(given), 1);
    this.tell();
  }

  private take(desk: Desk, given: Given | null): void {
    const shown = this.card;
    this.desk = desk;
    for (const card of desk.cards) this.cards.set(card.row, card);
    // Pictures are large. Any request that is still open relies on those that are held.
    if (this.waiting.length <= Number(Boolean(given))) {
      const needed = [...desk.queue, desk.last];
      for (const row of this.cards.keys()) if (!needed.includes(row)) this.cards.delete(row);
    }
    const isUndoing = this.waiting.some(({ answer }) => answer === null);
    if (shown && !desk.queue.includes(shown.row) && !isUndoing) {
      this.deafUntil = performance.now() + SURPRISE;
      this.problem ||= "Someone else has been answering, so here is another case.";
    }
  }
}

export type Place = { x: number; y: number };
export type Unit = Place & { id: number; side: number; type: string; health: number; acted: boolean };
export type Site = Place & { side?: number; type: string; progress: number };
export type Action = { move?: Place; strike?: { target: number }; build?: { type: string } };
export type Order = Place & { unit?: number; actions: Action[]; reason: string };
export type Choice = { kind: string; text: string; at: Place; order: Order };

/** The answer to POST /state: see pkg/umpire. */
export type State = {
  name: string;
  seat: number;
  allies?: number[];
  width: number;
  stagger?: string;
  terrain: string[];
  fogged: boolean[];
  health: Record<string, number>;
  seen: { turn: number; units: Unit[]; sites: Site[]; sides: { side: number; money: number }[] };
  choices: Choice[];
  doctrine: string;
  levels: string[];
  ask?: { url: string; side: number; request: object };
  result?: { outcome: string; ending: string };
};

/** A match, as it survives a reload. */
export type Saved = {
  game: number;
  moves: { orders: Order[]; end: boolean }[];
  memory: Record<number, string>;
  log: string[];
  level?: string;
};

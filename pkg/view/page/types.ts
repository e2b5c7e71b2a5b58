// The page's data, as package view writes it and as data.js unfolds it. A frame is a position's index in the
// replay; a cell is y * width + x, or a node's index; a unit is its index in the frame.

export interface Match {
  game: string;
  board: Layout;
  fog: boolean;
  /** The frames are the whole truth, not only what one side was shown. */
  refereed: boolean;
  grounds: Kind[];
  unitTypes: UnitKind[];
  siteTypes: Kind[];
  /** In base64: each cell's ground in the first frame. */
  terrain: string;
  /** Frame, cell and ground, again and again. */
  changes?: number[];
  /** The turn's number in each frame. */
  turns: number[];
  sides: Side[];
  engines: string[];
  ending: string;
  ranks?: number[];
  /** Where there are allies: for each side, the lowest of its team, and the lowest that shares its sight. */
  teams?: number[];
  eyes?: number[];
  damage: string;
  /** How many frames are loaded at a time. */
  chunk: number;
  jaeger: string;
}

export interface Layout {
  shape: "squares" | "hexes" | "graph";
  stagger: string;
  wraps: boolean;
  diagonals: boolean;
  width: number;
  height: number;
  nodes?: string[];
  /** From, to, length, and 1 if it is one-way. */
  links?: number[][];
}

export interface Kind {
  name: string;
  blocks: boolean;
}

export interface UnitKind {
  name: string;
  health: number;
  immobile: boolean;
  wide: boolean;
  sightSquared: number;
  sightSteps: number;
}

export interface Side {
  name: string;
  strength: number[];
  /** For each cell, the frame in which the side first saw it, or -1. */
  firstSeen?: number[];
  timings?: Timing[];
}

/** Times are in milliseconds. */
export interface Timing {
  frame: number;
  elapsed: number;
  deadline: number;
  engines: number[];
  degraded?: boolean;
  strategy?: string;
}

/** The count of rows, then each column as differences, with trailing zeros left off. */
export type Table = [number, ...number[][]];

export type Piece = Record<"id" | "side" | "type" | "cell" | "count" | "health", number>;
/** `extraHealth` is what each of its creatures has over its type, when unhurt. */
export type Unit = Piece & Record<"toward" | "landsIn" | "active" | "extraHealth", number>;
export type Site = Record<"type" | "side" | "cell" | "size", number>;

export interface Frame {
  units: Unit[];
  fallen: Unit[];
  sites: Site[];
  sides: Record<"money" | "score" | "kills", number>[];
  /** For each side, a bit for each cell in view. Left out if that is just the sight of its units' types. */
  seen?: Uint8Array[];
  answers: Answer[];
}

export interface Answer {
  side: number;
  orders: { unit: number; text: string; engine: string; reason: string; gain: number }[];
  actions: Record<"unit" | "kind" | "offset" | "count", number>[];
  calls?: { engine: string; wave: string; outcome: string; elapsed: number; iterations?: number; error?: string }[];
  trace: string;
  traced: boolean;
}

export interface Option {
  text: string;
  engine: string;
  reason: string;
  obstacle: string;
  value: number;
  shares: { engine: string; reason: string; value: number }[];
}

/** One side's thinking in one frame. */
export interface Detail {
  /** The turn was played again with the same orders, which adds influence, routes and more runners-up. */
  repeated: boolean;
  /** By unit: the chosen option, then the runners-up. */
  options: Map<number, Option[]>;
  heat: { name: string; levels: Uint8Array }[];
  errands: { unit: number; goal: number; reason: string; route: number[] }[];
  squads: Group[];
  engagements: Group[];
  threats: number[];
  ghosts: Piece[];
  ghostSites: Site[];
}

export interface Group {
  units: number[];
  odds: number;
}

export type Point = [x: number, y: number];
export type Colour = [red: number, green: number, blue: number];

/** Where cells lie, in units of about one cell's width. */
export interface Geometry {
  width: number;
  height: number;
  centre(cell: number): Point;
  /** Where to draw a line from one point to reach another: off the board, if the short way wraps. */
  near(from: Point, to: Point): Point;
  /** The cell under a point, or -1. */
  cellAt(point: Point): number;
  /** Adds a cell's outline to the current path. */
  outline(pen: CanvasRenderingContext2D, cell: number): void;
  /** Sets to 1 each cell that a kind of unit sees from a cell. */
  look(seen: Uint8Array, cell: number, kind: UnitKind): void;
  name(cell: number): string;
}

/** What is on show. */
export interface Scene {
  match: Match;
  geometry: Geometry;
  index: number;
  frame: Frame;
  /** While playing: the next frame, and how far units have moved towards it. */
  next?: Frame;
  progress: number;
  /** The side whose thinking is shown. */
  focus: number;
  /** Under that side's fog: 1 for each cell in view. */
  seen?: Uint8Array;
  detail?: Detail;
  /** Why there is no detail, if none is coming. */
  lack: string;
  layers: Set<string>;
  heat: string;
  /** The selected unit, or -1. */
  selected: number;
}

/** A scene being drawn: the pen is in the geometry's units, of which one takes `scale` pixels. */
export interface Drawing extends Scene {
  pen: CanvasRenderingContext2D;
  scale: number;
  /** Where each unit is drawn. */
  places: Point[];
}

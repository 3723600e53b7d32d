// The data in the pages, as src/compare/report.rs and src/trace/report.rs write it.

type Metric = "time" | "nodes" | "failures";

interface Standing {
  contender: number;
  name: string;
  solved: number;
  cut: number;
  nodes: number;
  failures: number;
  seconds: number;
  ratio: { mean: number; interval: [number, number] | null };
  ties: number[];
}

interface Ranking {
  metric: Metric;
  standings: Standing[];
  cells: string[][];
  notes: string[];
}

interface CompareData {
  summary: string;
  command: string;
  machine: string;
  metric: Metric;
  headings: string[];
  problems: string[];
  sizes: number[];
  contenders: string[];
  runs: [
    problem: number,
    contender: number,
    seed: string,
    status: string,
    time: number,
    nodes: number,
    failures: number,
  ][];
  rankings: Ranking[];
}

/** Inclusive ranges, in ascending order. */
type Domain = [number, number][];
type Counts = [nodes: number, failures: number, solutions: number];

interface NodeData {
  depth: number;
  arrival: "root" | "left" | "right" | "inference";
  restart: boolean;
  sentence?: string;
  label?: string;
  cell?: number | null;
  relation?: "=" | "≠" | "≤" | "≥";
  value?: number;
  changes: [cell: number, domain: Domain][];
  ending: "open" | "failure" | "solution";
  cause?: string;
  counts: Counts;
}

interface Pictures {
  pieces: string[];
  edits: (number | [start: number, length: number])[][];
}

interface TraceData {
  name: string;
  strategy: string;
  summary: string;
  omissions: string[];
  command: string;
  cells: { name: string; domain: Domain; vocabulary: number }[];
  vocabularies: string[][];
  nodes: NodeData[];
  pictures: Pictures | null;
}

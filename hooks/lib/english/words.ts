// Counts the English words that the user typed in a prompt.
import { blankInlineCode } from "../text/markdown.ts";
import { typedLines } from "./pastes.ts";

const CODE_TOKEN = /[={}<>|\\]|\w\(|\);/;
/** Letters between punctuation; camelCase is not a word. */
const WORD = /^[("'“‘*_]*((?![a-z]+[A-Z])[A-Za-zÀ-ɏ]+(?:['’´`-][A-Za-zÀ-ɏ]+)*)[)"'”’*_.,;:!?…]*$/;
const ACCENTED = /[À-ɏ]/;
const OTHER_SCRIPT = /[\u0370-\u1dff\u3040-\ud7ff]/;

const wordSet = (words: string): Set<string> => new Set(words.split(/\s+/));

// Frequent words that belong to one side only; "a", "as", "do", "no" and "me" prove nothing.
const ENGLISH =
  wordSet(`the is are was were be been to of and or but if in on at by with from it its this that these those i you we
they my your our can could should would will not does did have has had what why how when where which who
there please all some an about so then than it's don't i'm`);
const FOREIGN =
  wordSet(`o os um uma de da dos das em na nos nas ao que se por para pra com sem mas mais ou e eu ele ela voce vc meu
minha seu sua isso isto esse essa este esta aqui nao sim foi ser tem ter vai vou vamos pode quero preciso
faz fazer faca como quando onde qual porque agora depois ainda tudo todos muito tambem obrigado obrigada
valeu beleza oi bom erro arquivo testes corrige corrija roda rode cria crie continua continuar tenta novo
certo el la los las del un una es y con pero gracias puedes le les des du et est une je pas pour dans avec
vous der das und ist nicht ich ein eine mit bitte il di che per sono`);

interface Tally {
  words: number;
  /** English signs minus foreign ones. */
  lean: number;
}

function tallyLine(line: string): Tally {
  const tally = { words: 0, lean: 0 };
  const tokens = blankInlineCode(line).trim().split(/\s+/);
  let code = 0;
  for (const token of tokens) {
    const word = token.length <= 40 ? WORD.exec(token)?.[1]?.toLowerCase() : undefined;
    if (word) {
      tally.words++;
      if (ENGLISH.has(word)) tally.lean++;
      else if (FOREIGN.has(word) || ACCENTED.test(word)) tally.lean--;
    } else if (OTHER_SCRIPT.test(token)) tally.lean--;
    else if (CODE_TOKEN.test(token) && !token.includes("://")) code++;
  }
  const isCode = code * 3 >= tokens.length && (code > 1 || /[;{]$/.test(line.trim()));
  return isCode ? { words: 0, lean: 0 } : tally;
}

/** The denominator of the error rate. A prompt that is mostly in another language counts for nothing. */
export function countEnglishWords(prompt: string): number {
  const total = { words: 0, lean: 0 };
  for (const line of typedLines(prompt)) {
    const { words, lean } = tallyLine(line);
    total.lean += lean;
    if (lean >= 0) total.words += words;
  }
  return total.lean < 0 ? 0 : total.words;
}

// The build runs this module and bundles only the values, so that no command has to load Faker. Export nothing else.
import { faker as german } from "@faker-js/faker/locale/de";
import { faker } from "@faker-js/faker/locale/en";
import { faker as spanish } from "@faker-js/faker/locale/es";
import { faker as french } from "@faker-js/faker/locale/fr";
import { kebabCase } from "change-case";
import { squash } from "../../base/names.js";

/** Enough for the longest list that a case asks for. */
const poolSize = 32;

function poolOf<T>(draw: () => T): T[] {
  faker.seed(1);
  return [...new Set(Array.from({ length: 2 * poolSize }, draw))].slice(0, poolSize);
}

/** Each has one first name and one last name, and shares neither with another. */
function peopleOf({ person }: typeof faker, reseed: () => unknown): string[] {
  reseed();
  const namesOf = (draw: () => string): string[] =>
    [...new Set(Array.from({ length: 8 * poolSize }, () => draw().replace(/[ '-].*/, "")))].filter(
      (name) => name.length > 3,
    );
  const [first, last] = [namesOf(() => person.firstName()), namesOf(() => person.lastName())];
  return first.slice(0, poolSize).map((name, index) => `${name} ${last[index]}`);
}

export const drawnValues = {
  people: Object.fromEntries(
    Object.entries({ en: faker, de: german, es: spanish, fr: french }).map(([language, own]) => [
      language,
      peopleOf(own, () => own.seed(1)),
    ]),
  ),
  letterRuns: poolOf(() => faker.string.fromCharacters("23456789cfghjmpqrvwx", 40)),
  nodeIds: poolOf(() => `kwDO${faker.string.alphanumeric(12)}`),
  hexIds: poolOf(() => faker.string.hexadecimal({ length: 32, casing: "lower", prefix: "" })),
  usernames: poolOf(() => squash(faker.person.firstName().charAt(0) + faker.person.lastName())),
  fullNames: poolOf(() => `${faker.person.firstName()} ${faker.person.lastName()}`),
  commitHashes: poolOf(() => faker.git.commitSha()),
  recordNumbers: poolOf(() => faker.string.numeric({ length: 5, allowLeadingZeros: false })),
  departments: poolOf(() => faker.commerce.department()),
  addresses: poolOf(() => `${faker.location.streetAddress()}, Denver`),
  firstNames: poolOf(() => faker.person.firstName()),
  lastNames: poolOf(() => faker.person.lastName()),
  companies: poolOf(() => faker.company.name()),
  jobTitles: poolOf(() => faker.person.jobTitle()),
  streets: poolOf(() => faker.location.streetAddress()),
  passwords: poolOf(() => `${faker.internet.password({ length: 12 })}-7a`),
  codes: poolOf(() => faker.string.numeric({ length: 6, allowLeadingZeros: false })),
  products: poolOf(() => faker.commerce.productName()),
  colours: poolOf(() => faker.color.rgb()),
  playlists: poolOf(() => `${faker.music.genre()} favourites`),
  digitRuns: poolOf(() => faker.string.numeric({ length: 20, allowLeadingZeros: false })),
  slugs: poolOf(
    () =>
      `${kebabCase(faker.person.jobArea())}-${faker.helpers.arrayElement(["reports", "assets", "archive", "staging", "exports"])}`,
  ),
  phones: poolOf(() => `+1 ${faker.helpers.arrayElement([202, 312, 415, 617])} 555 01${faker.string.numeric(2)}`),
  urls: poolOf(() => `https://example.com/${kebabCase(faker.commerce.department())}`),
  uuids: poolOf(() => faker.string.uuid()),
  ipAddresses: poolOf(() => faker.internet.ipv4({ cidrBlock: "192.0.2.0/24" })),
  longNumbers: poolOf(() => `1${faker.string.numeric(17)}${faker.helpers.arrayElement([1, 3, 7, 9])}`),
  serialNumbers: poolOf(() => faker.number.int({ min: 11, max: 1400 })),
  ages: poolOf(() => faker.number.int({ min: 21, max: 70 })),
  numericIds: poolOf(() => faker.number.int({ min: 10_000, max: 99_999 })),
  dataPoints: poolOf(() => faker.number.int({ min: 5, max: 95 })),
};

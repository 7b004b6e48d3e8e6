import { unpackDocument } from "./page/unpack.js";

document.body.append(await unpackDocument());

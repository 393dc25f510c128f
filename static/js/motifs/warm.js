// Has the server load its language models now, so that the first passage search does not wait for them.

import { call } from "./common.js";

call("index/match/", { text: "tale", language: "en", wait: false }).catch(() => {});

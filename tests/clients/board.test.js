// The board's tests, in one process so that they share a browser. board/rig.js says how to choose the back end.

import "./board/moving.js";
import "./board/playing.js";
import "./board/ending.js";
import "./board/writing.js";
import "./board/keeping.js";
import "./board/upgrading.js";
import "./board/files.js";
import "./board/opening.js";
import "./board/typing.js";
import "./board/network.js";
import "./board/studying.js";
import "./board/screens.js";

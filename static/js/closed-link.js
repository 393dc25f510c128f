import { showEarlierCodes } from "./storage.js";

showEarlierCodes(location.pathname.split("/")[2]);

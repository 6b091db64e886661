import { playerOf } from "../player/player.js";
import { MotorStage } from "./stage.js";

export const drawing = { name: "motor", Stage: MotorStage, choices: { overlay: "none" } };

export default playerOf(drawing);

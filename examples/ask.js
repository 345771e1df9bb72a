import { ask } from "mentalize";

const story = "Ana puts the ring in the box. Ana leaves the room. Ben moves the ring to the vase.";
const { answer, trace } = await ask({ story, question: "Where will Ana look for the ring?", choices: ["box", "vase"] });
console.log(answer, trace);

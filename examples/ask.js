import { ask } from "mentalize";

const story = "Ana puts the ring in the box and leaves. Ben moves it to the vase.";
const { answer, trace } = await ask({ story, question: "Where will Ana look for the ring?", choices: ["box", "vase"] });
console.log(answer, trace);

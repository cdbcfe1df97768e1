"""The full screen: the table on top, what was said beneath it, and the line being typed at the bottom."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import takewhile
from queue import SimpleQueue

from prompt_toolkit.application import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.input import Input
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import BufferControl, HSplit, Layout, UIContent, UIControl, Window
from prompt_toolkit.layout.processors import BeforeInput
from prompt_toolkit.output import Output
from rich.console import RenderableType
from rich.text import Text

from pandemic_advisor.grammar.stage import label
from pandemic_advisor.session import help
from pandemic_advisor.session.session import STOPPED, Session, answer, printable
from pandemic_advisor.terminal.frame import Frame
from pandemic_advisor.wording.echo import keyed
from pandemic_advisor.wording.text import ALARM, QUIET
from pandemic_data.formats.notation import MAX_LINE

STATUS_SECONDS = 0.25
ECHOED = 150  # characters of a typed line


class _Canvas(UIControl):
    def __init__(self, draw: Callable[[int, int], list[StyleAndTextTuples]]) -> None:
        self._draw = draw

    def create_content(self, width: int, height: int) -> UIContent:
        lines = self._draw(width, height)
        return UIContent(lines.__getitem__, len(lines), show_cursor=False)


class Terminal:
    """Entries are taken on the thread that reads the keys. Questions wait for the search on another."""

    def __init__(self, session: Session, *, input: Input | None = None, output: Output | None = None) -> None:
        self.session = session
        self.frame = Frame(session)
        self.frame.add(*session.reply.shown)
        self._work: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._epoch = 0  # questions asked before the latest entry or Ctrl-C are dropped
        self._asked = 0
        self._started = False
        self.buffer = Buffer(multiline=False, on_text_changed=lambda _: self.frame.typing(self.buffer.text))
        prompt = BeforeInput(lambda: [("bold", f"{label(session.game)}> ")])
        line = Window(BufferControl(self.buffer, [prompt]), height=1)
        self.app: Application[None] = Application(
            Layout(HSplit([Window(_Canvas(self.frame.draw)), line]), line),
            key_bindings=self._keys(),
            full_screen=True,
            after_render=lambda _: self._after_drawing(),
            max_render_postpone_time=0.02,
            input=input,
            output=output,
        )

    def run(self) -> None:
        with suppress(EOFError):  # the terminal has gone
            self.app.run()

    def _after_drawing(self) -> None:
        """The search is loaded only once the prompt is on the screen."""
        if self.frame.held:
            self.frame.held = None
            self.app.invalidate()
        if not self._started:
            self._started = True
            threading.Thread(target=self._serve, name="questions", daemon=True).start()
            self._work.put(self.session.adviser.start)
            self._watch()
            self.app.create_background_task(self._follow_status())

    def _serve(self) -> None:
        while True:
            self._work.get()()

    async def _follow_status(self) -> None:
        while True:
            status = self.session.progress or self.session.adviser.status()
            status = (status or "thinking") + "; Ctrl-C stops" if self._asked else status
            if status != self.frame.status:
                self.frame.status = status
                self.app.invalidate()
            await asyncio.sleep(STATUS_SECONDS)

    def _watch(self) -> None:
        position = self.session.game.decision
        self._work.put(lambda: self.session.adviser.watch(position))

    def _from_thread(self, act: Callable[[], None]) -> None:
        if loop := self.app.loop:
            with suppress(RuntimeError):  # the loop has closed: the players have left
                loop.call_soon_threadsafe(act)
                self.app.invalidate()

    def notify(self, news: RenderableType) -> None:
        """Show a line that comes unasked. Safe from any thread."""
        self._from_thread(lambda: self.frame.add(news))

    def enter(self, line: str) -> None:
        session, before = self.session, self.session.game
        typed = f"{label(before)}> "
        reply = session.submit(line)
        self.frame.begin(Text(typed + printable(line[:ECHOED]), QUIET))
        self.frame.add(*reply.shown)
        if session.game is not before:
            # The new position's exact risk can take tens of milliseconds, so the echo is drawn before it.
            self.frame.held = self.frame.held or before
            self._stop_questions()
            self._watch()
        if reply.question:
            self._ask(reply.question)
        self.buffer.reset(Document(reply.prefill))
        self.frame.typing(reply.prefill)
        if session.leaving and not self.app.is_done:
            self.app.exit()

    def _stop_questions(self) -> None:
        self._epoch += 1
        if self._asked:
            self.session.adviser.interrupt.set()

    def _ask(self, question: Callable[[], RenderableType]) -> None:
        epoch = self._epoch
        self._asked += 1

        def deliver(shown: RenderableType | None) -> None:
            self._asked -= 1
            if shown is not None and epoch == self._epoch:
                self.frame.add(shown)

        def work() -> None:
            self.session.adviser.interrupt.clear()
            shown = answer(question) if epoch == self._epoch else None
            self.session.adviser.interrupt.clear()
            self._from_thread(lambda: deliver(shown))

        self._work.put(work)

    def _complete(self) -> None:
        before = self.buffer.document.text_before_cursor
        stem, options = help.completions(self.session, before)
        shared = takewhile(lambda letters: len(set(letters)) == 1, zip(*options, strict=False))
        common = "".join(letters[0] for letters in shared) + " " * (len(options) == 1)
        if len(options) == 1 or len(common) > len(stem):
            self.buffer.delete_before_cursor(len(stem))
            self.buffer.insert_text(common)
        if len(options) != 1:
            self.frame.choices = options or ["(nothing fits here)"]

    def _keys(self) -> KeyBindings:
        keys = KeyBindings()

        @keys.add("enter")
        def _enter(_: KeyPressEvent) -> None:
            if self.buffer.text.strip():
                self.buffer.append_to_history()
                self.enter(self.buffer.text)
            else:
                self.frame.page(1, or_close=True)

        @keys.add(Keys.BracketedPaste)
        def _paste(event: KeyPressEvent) -> None:
            *whole, last = (
                (self.buffer.text + event.data).replace("\r\n", "\n").replace("\r", "\n").split("\n")
            )
            for line in filter(str.strip, whole):
                self.enter(line)
                if self.session.leaving:
                    return
                if self.session.reply.refused:  # what follows would be read in the wrong place
                    self.frame.add(
                        *[Text("The rest of what was pasted is left out.", ALARM)] * (len(whole) > 1)
                    )
                    return
            if len(last) > MAX_LINE:
                self.enter(last)
            else:
                self.buffer.document = Document(last)

        @keys.add("c-c")
        @keys.add(Keys.SIGINT)
        def _stop(_: KeyPressEvent) -> None:
            if self._asked:
                self._stop_questions()
                self.frame.add(Text(STOPPED, QUIET))
            elif self.buffer.text:
                self.buffer.reset()
                self.frame.typing("")
            else:
                self.frame.add(keyed("Ctrl-C only stops a search. `quit` or Ctrl-D leaves.", QUIET))

        @keys.add("c-d", filter=Condition(lambda: not self.buffer.text))
        def _leave(_: KeyPressEvent) -> None:
            self.enter("quit")

        keys.add("tab")(lambda _: self._complete())
        keys.add("pageup")(lambda _: self.frame.page(-1))
        keys.add("pagedown")(lambda _: self.frame.page(1))
        keys.add("c-z")(lambda _: self.app.suspend_to_background())
        return keys

"""Keeps one worker with the backend loaded, and starts another whenever that is gone."""

from typing import Any

from opconform.errors import BackendError
from opconform.runner.jobs import Crash
from opconform.runner.options import Options
from opconform.runner.processes.child import Child, Died, next_child


class Stopped(Exception):
    pass


class Crashed(BackendError):
    def __init__(self, crash: Crash):
        last_line = "".join(crash.output.splitlines()[-1:]).strip()
        super().__init__(f"the worker was lost: {crash.cause}: {last_line}".removesuffix(": "))
        self.crash = crash


class Keeper:
    """It never has two workers at once, since there may be only one device or simulator for them."""

    def __init__(self, options: Options, seat: int):
        self._options = options
        gpus = options.gpus
        self._variables = {"CUDA_VISIBLE_DEVICES": gpus[seat % len(gpus)]} if gpus else {}
        self._child: Child | None = None
        self._is_loaded = self._is_stopped = False
        self.has_survived_a_call = False
        self.slowest_call = 0.0

    def start(self) -> Child:
        """Early, so that the child imports while the parent plans."""
        self._child = self._child or next_child(self._variables)
        return self._child

    def ask(self, request: str, *arguments: Any, call_timeout: float | None = None) -> Any:
        """Raises Crashed if the worker does not live to answer."""
        child = self.load()
        try:
            return child.ask(request, *arguments, call_timeout=call_timeout or self._options.call_timeout)
        except Died as death:
            crash = self._autopsy(child, death)
        finally:
            self.has_survived_a_call |= bool(child.beacon.answered or child.beacon.raised)
            self.slowest_call = max(self.slowest_call, child.slowest_call)
        self.close()
        raise Crashed(crash)

    def stop(self) -> None:
        """From another thread: makes every request give up."""
        self._is_stopped = True
        if child := self._child:
            child.kill()

    def close(self) -> None:
        """Lets the worker go. The next request starts another."""
        child, self._child, self._is_loaded = self._child, None, False
        if child:
            child.close()

    def load(self) -> Child:
        child = self.start()
        if self._is_stopped:
            raise Stopped
        if not self._is_loaded:
            try:
                child.ask("load", self._options, call_timeout=self._options.call_timeout)
            except Died as death:
                if self._is_stopped:
                    raise Stopped from None
                last_line = "".join(child.last_words.printed().splitlines()[-1:])
                raise BackendError(
                    f"a backend {death} while loading: {last_line}".removesuffix(": ")
                ) from None
            child.watch_memory(self._options.max_memory)
            self._is_loaded = True
        return child

    def _autopsy(self, child: Child, death: Died) -> Crash:
        beacon, backends = child.beacon, (self._options.backend, self._options.against)
        is_in_backend = bool(beacon.in_call_since) or death.is_poisoning
        return Crash(
            check=beacon.check,
            case=beacon.case,
            cause=f"{backends[beacon.side]} {death}" if is_in_backend else str(death),
            output=child.last_words.read(),
            is_in_backend=is_in_backend,
            is_in_shrinking=beacon.is_shrinking,
            is_hang=death.is_hang,
            is_poisoning=death.is_poisoning,
        )

"""Results as files and as terminal output."""

from opconform.report.folder import prepare_folder, write_report

__all__ = ["prepare_folder", "write_report"]

"""What every feature uses: connections, the caller, errors, paging and the audit log."""

"""The checks of `kibitz doctor`. Each gives findings, and a finding that is not ok says what to do."""

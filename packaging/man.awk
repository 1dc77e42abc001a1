# Turns one command's help into a subsection of the man page.

function roff(text,    result, i, c) {
    for (i = 1; i <= length(text); i++) {
        c = substr(text, i, 1)
        result = result (c in escapes ? escapes[c] : c)
    }
    return "\\&" result
}

function trimmed(text) {
    sub(/^ +/, "", text)
    return text
}

BEGIN {
    escapes["\\"] = "\\e"
    escapes["-"] = "\\-"
    escapes["'"] = "\\(aq"
    escapes["`"] = "\\(ga"
}

NR == 1 {
    print ".SS " $3
    print "\\fBnoisebake " $3 "\\fR " roff(substr($0, length($1 " " $2 " " $3) + 2))
    next
}

/^$/ { print ".PP"; next }

/^Examples:$/ { print "Examples:\n.RS\n.EX"; in_examples = 1; next }

in_examples { print roff(trimmed($0)); next }

# "  -o, --output FILE   write this file". A value's name is in capitals, and the words on it are not.
/^  -/ {
    match($0, /^  (-[A-Za-z], )?--?[a-z0-9-]+/)
    flag = substr($0, 3, RLENGTH - 2)
    rest = substr($0, RLENGTH + 1)
    value = match(rest, /^ [A-Z][^ ]*/) ? substr(rest, 1, RLENGTH) : ""
    print ".TP\n\\fB" roff(flag) "\\fI" roff(value) "\\fR"
    print roff(trimmed(substr(rest, length(value) + 1)))
    next
}

{ print roff(trimmed($0)) }

END { if (in_examples) print ".EE\n.RE" }

// A program written against release 0.1.0. If it stops compiling or passing, mend the library and not the program.
import './app';
import './channels';
import './conversation';
import './stored-threads';
import './transports';
import './unit-tests';

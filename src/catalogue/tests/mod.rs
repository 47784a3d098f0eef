mod files;
mod matching;
mod spelling;

constant int beside = 1;

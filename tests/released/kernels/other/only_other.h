constant int only_other = 1;
